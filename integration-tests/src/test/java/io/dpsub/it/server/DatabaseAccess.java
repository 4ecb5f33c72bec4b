package io.dpsub.it.server;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.stream.Stream;

/** One role's ways into one database: through pgjdbc and through dpsub. */
public class DatabaseAccess {
  final Login login;
  private final Path stateDir;

  DatabaseAccess(Login login, Path stateDir) {
    this.login = login;
    this.stateDir = stateDir;
  }

  /** A pgjdbc URL with the user, the password and these {@code key=value} parameters. */
  public String url(String... parameters) {
    return login.with(parameters).url();
  }

  /**
   * A dpsub URL with these {@code key=value} parameters, such as {@code dpsub.mode=always}, and
   * with {@link #stateDir} unless they name another.
   */
  public String dpsubUrl(String... parameters) {
    boolean ownStateDir =
        Stream.of(parameters).anyMatch(each -> each.startsWith("dpsub.stateDir="));
    Login base = ownStateDir ? login : login.with("dpsub.stateDir=" + stateDir);
    return base.with(parameters).url().replaceFirst("^jdbc:", "jdbc:dpsub:");
  }

  public Connection connect(String... parameters) throws SQLException {
    return DriverManager.getConnection(url(parameters));
  }

  public Connection connectDpsub(String... parameters) throws SQLException {
    return DriverManager.getConnection(dpsubUrl(parameters));
  }

  /** Runs one or more statements on a new pgjdbc connection. */
  public void execute(String sql) throws SQLException {
    login.execute(sql);
  }

  /** A temporary directory that is deleted with the database. */
  public Path stateDir() {
    return stateDir;
  }

  public String host() {
    return login.property("PGHOST");
  }

  public int port() {
    return Integer.parseInt(login.property("PGPORT"));
  }

  /** The port as the server itself knows it, which in a container is not the one we reach. */
  public String portOnServer() throws SQLException {
    try (Connection connection = connect();
        ResultSet port = connection.createStatement().executeQuery("SHOW port")) {
      port.next();
      return port.getString(1);
    }
  }

  public String database() {
    return login.property("PGDBNAME");
  }

  public String user() {
    return login.property("user");
  }

  public String password() {
    return login.property("password");
  }
}
