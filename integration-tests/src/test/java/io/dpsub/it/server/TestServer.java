package io.dpsub.it.server;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.dpsub.cli.server.PostgresBinaries;
import io.dpsub.cli.server.ThrowawayServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.testcontainers.postgresql.PostgreSQLContainer;

/**
 * A server for tests. The property {@value #PROPERTY} says which: unset for the installed or else
 * the embedded one, a bin directory, a superuser's JDBC URL, {@code testcontainers[:tag]} or {@code
 * embedded[:major]}.
 */
public final class TestServer implements AutoCloseable {
  private static final String PROPERTY = "dpsub.test.postgres";
  private static final String CHOICE = System.getProperty(PROPERTY, "");
  private static final List<String> PRELOADED = List.of("pg_stat_statements", "auto_explain");

  /** Surefire sets it. Benchmarks get a server that vacuums, and logins at their real price. */
  private static final boolean UNDER_TEST = Boolean.getBoolean("dpsub.test.steady");

  /** It would change statistics and take locks at moments that no test chooses. */
  private static final String AUTOVACUUM = "autovacuum=" + !UNDER_TEST;

  private static @Nullable TestServer shared;
  private static @Nullable ThrowawayServer template;

  private final Login superuser;
  private final @Nullable ThrowawayServer process;

  private TestServer(String url, @Nullable ThrowawayServer process) {
    this.superuser = new Login(url);
    this.process = process;
  }

  private TestServer(ThrowawayServer process) {
    this(process.url("postgres"), process);
  }

  /** The server of this whole run. Tests neither restart nor reconfigure it. */
  public static synchronized TestServer shared() {
    if (shared == null) {
      if (CHOICE.startsWith("jdbc:")) {
        shared = new TestServer(CHOICE, null);
      } else if (CHOICE.startsWith("testcontainers")) {
        shared = inContainer();
      } else {
        TestServer started = own();
        if (UNDER_TEST) {
          CheapLogins.arrange(started);
        }
        shared = started;
      }
    }
    return shared;
  }

  /** Starts a private server with these {@code name=value} settings, or skips the test. */
  public static synchronized TestServer own(String... settings) {
    assumeFalse(
        CHOICE.startsWith("jdbc:") || CHOICE.startsWith("testcontainers"),
        "needs PostgreSQL's binaries, to start a server of its own");
    try {
      TestServer server = new TestServer(template().startCopy(settings));
      if (CHOICE.startsWith("embedded:") && !CHOICE.equals("embedded:" + server.majorVersion())) {
        throw new IllegalStateException(
            "the class path has PostgreSQL " + server.majorVersion() + ", not " + CHOICE);
      }
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The stopped server that all others are copies of. */
  private static ThrowawayServer template() throws IOException {
    if (template == null) {
      PostgresBinaries binaries = chosenBinaries();
      String modules =
          PRELOADED.stream().filter(binaries::hasModule).collect(Collectors.joining(","));
      ThrowawayServer started =
          ThrowawayServer.start(binaries, "shared_preload_libraries=" + modules, AUTOVACUUM);
      started.stop();
      template = started;
    }
    return template;
  }

  private static PostgresBinaries chosenBinaries() throws IOException {
    if (CHOICE.isEmpty()) {
      return PostgresBinaries.find();
    }
    return CHOICE.matches("embedded(:\\d+)?")
        ? PostgresBinaries.embedded()
        : PostgresBinaries.in(Path.of(CHOICE));
  }

  /** Testcontainers removes the container when the JVM exits. */
  private static TestServer inContainer() {
    String tag = CHOICE.contains(":") ? CHOICE.substring(CHOICE.indexOf(':') + 1) : "18";
    PostgreSQLContainer container =
        new PostgreSQLContainer("postgres:" + tag)
            .withPassword(UUID.randomUUID().toString())
            .withCommand(
                "postgres",
                "-c",
                "fsync=off",
                "-c",
                AUTOVACUUM,
                "-c",
                "shared_preload_libraries=" + String.join(",", PRELOADED));
    container.start();
    Login login =
        new Login(container.getJdbcUrl()).as(container.getUsername(), container.getPassword());
    return new TestServer(login.url(), null);
  }

  /** Creates an empty database, which is dropped when it is closed. */
  public TestDatabase createDatabase() {
    return new TestDatabase(superuser);
  }

  /** The superuser's pgjdbc URL for the maintenance database, with any password. */
  public String url() {
    return superuser.url();
  }

  /** The superuser's pgjdbc URL for an existing database. */
  public String url(String database) {
    return superuser.in(database).url();
  }

  public Connection connect() throws SQLException {
    return superuser.connect();
  }

  public int majorVersion() {
    try (Connection connection = connect()) {
      return connection.getMetaData().getDatabaseMajorVersion();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Ends every session, and returns when the server accepts new ones on the same port. */
  public void restart() throws IOException {
    process().stop();
    process().resume();
  }

  /** Starts a hot standby of this server, which is restarted on the way. */
  public TestServer startStandby() throws IOException {
    return new TestServer(process().startStandby());
  }

  /** The process of a server from {@link #own}, to stop it or read its log. */
  public ThrowawayServer process() {
    if (process == null || this == shared) {
      throw new IllegalStateException("only a server from own() is the test's to control");
    }
    return process;
  }

  @Override
  public void close() throws IOException {
    process().close();
  }
}
