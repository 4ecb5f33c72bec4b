package io.dpsub.workbench.ab;

import io.dpsub.advisor.Advisor;
import io.dpsub.workbench.ReadOnlyWork;
import io.dpsub.workbench.Workbench;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.postgresql.core.BaseConnection;

/** A native connection and one through dpsub, set up alike. */
public record Connections(Workbench bench, Connection dpsub) implements AutoCloseable {
  /** How soon Ctrl-C ends a wait. */
  private static final Duration LOOK_UP_EVERY = Duration.ofMillis(200);

  public Connection baseline() {
    return bench.connection();
  }

  /**
   * Lets the driver finish measuring. An application gives it time between calls, and no timed run
   * should have it for company.
   */
  void awaitEvaluator() throws SQLException {
    Advisor advisor = dpsub.unwrap(Advisor.class);
    try {
      do {
        bench.interruption().watch(() -> {});
      } while (!advisor.awaitIdle(LOOK_UP_EVERY));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("interrupted", e);
    }
  }

  /** Starts a read-only transaction on each, the second with the snapshot of the first. */
  public void shareSnapshot(Duration cap) throws SQLException {
    awaitEvaluator();
    ReadOnlyWork.begin(baseline(), cap);
    ReadOnlyWork.begin(dpsub, cap);
    try (Statement export = baseline().createStatement();
        ResultSet id = export.executeQuery("SELECT pg_catalog.pg_export_snapshot()");
        Statement adopt = dpsub.unwrap(BaseConnection.class).createStatement()) {
      id.next();
      adopt.execute("SET TRANSACTION SNAPSHOT " + adopt.enquoteLiteral(id.getString(1)));
    }
  }

  public void rollback() throws SQLException {
    for (Connection connection : List.of(baseline(), dpsub)) {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    }
  }

  public boolean alive() throws SQLException {
    return !baseline().isClosed() && !dpsub.isClosed();
  }

  @Override
  public void close() throws SQLException {
    try (bench) {
      dpsub.close();
    }
  }
}
