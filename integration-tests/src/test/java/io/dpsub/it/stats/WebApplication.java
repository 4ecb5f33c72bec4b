package io.dpsub.it.stats;

import io.dpsub.jdbc.DpsubDataSource;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** What {@link Container} deploys. It lends the driver everything that could outlive it. */
public final class WebApplication implements Callable<Boolean>, AutoCloseable {
  static final String JOIN =
      "SELECT count(*) FROM items a JOIN items b USING (id) JOIN items c USING (id) JOIN items d USING (id)"
          + " WHERE a.id % 97 = b.id % 89 AND EXISTS (SELECT FROM items e WHERE e.id + a.id < ?)";

  private static final InheritableThreadLocal<Object> REQUEST = new InheritableThreadLocal<>();

  private final String url;
  private final String stateDir;
  private final boolean wraps;
  private Connection connection;

  /** Either way it never names the driver's class. */
  public WebApplication(String url, String stateDir, boolean wraps) {
    this.url = url;
    this.stateDir = stateDir;
    this.wraps = wraps;
  }

  /** Learns a statement, rewrites it and fails, and says whether the driver took part. */
  @Override
  public Boolean call() throws SQLException {
    REQUEST.set(this);
    connection = source().getConnection();
    try (PreparedStatement learned = connection.prepareStatement(JOIN);
        Statement statement = connection.createStatement()) {
      for (int run = 0; run < 5; run++) {
        learned.setObject(1, new BigDecimal(2) {});
        learned.execute();
      }
      String literal = JOIN.replace("?", "2");
      statement.execute(literal + " /* dpsub:always */");
      try {
        statement.execute(literal + " AND 1 / (a.id - 1) > 0 /* dpsub:always */");
      } catch (SQLException divisionByZero) {
        return statement.execute("EXPLAIN DPSUB " + literal);
      }
      return false;
    }
  }

  /** The application stops, and the container deregisters the drivers that it brought. */
  @Override
  public void close() throws SQLException {
    connection.close();
    for (Driver driver : Collections.list(DriverManager.getDrivers())) {
      if (driver.getClass().getClassLoader() == getClass().getClassLoader()) {
        DriverManager.deregisterDriver(driver);
      }
    }
  }

  private DataSource source() {
    if (!wraps) {
      DpsubDataSource source = new DpsubDataSource();
      source.setUrl(url);
      source.setProperty("dpsub.stateDir", stateDir);
      return source;
    }
    PGSimpleDataSource source =
        new PGSimpleDataSource() {
          private static final long serialVersionUID = 1L;
        };
    source.setUrl(url);
    return DpsubDataSource.wrap(source, Map.of("dpsub.stateDir", stateDir));
  }
}
