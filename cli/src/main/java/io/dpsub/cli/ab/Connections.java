package io.dpsub.cli.ab;

import io.dpsub.advisor.Advisor;
import io.dpsub.cli.console.Server;
import io.dpsub.workbench.Interruption;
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
record Connections(Workbench bench, Connection dpsub) implements AutoCloseable {
  /** How soon Ctrl-C ends a wait. */
  private static final Duration LOOK_UP_EVERY = Duration.ofMillis(200);

  static Connections open(Server given, AbSettings settings, Interruption interruption)
      throws SQLException {
    // pgjdbc prints some values differently once they come in binary, which would spoil comparing.
    // A snapshot cannot be shared from inside one of its automatic savepoints.
    Server server =
        given
            .with("binaryTransfer", "false")
            .with("autosave", "never")
            .with("dpsub.mode", settings.mode().name());
    Workbench baseline = withThreshold(server, settings, false).workbench(interruption);
    try {
      return new Connections(baseline, withThreshold(server, settings, true).connectDpsub());
    } catch (RuntimeException e) {
      baseline.close();
      throw e;
    }
  }

  Connection baseline() {
    return bench.connection();
  }

  private static Server withThreshold(Server server, AbSettings settings, boolean learns) {
    return settings.prepared()
        ? server.with("prepareThreshold", Integer.toString(settings.prepareThreshold(learns)))
        : server;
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
  void shareSnapshot(Duration cap) throws SQLException {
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

  void rollback() throws SQLException {
    for (Connection connection : List.of(baseline(), dpsub)) {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    }
  }

  boolean alive() throws SQLException {
    return !baseline().isClosed() && !dpsub.isClosed();
  }

  @Override
  public void close() throws SQLException {
    try (bench) {
      dpsub.close();
    }
  }
}
