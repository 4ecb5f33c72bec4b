package io.dpsub.evaluate;

import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.StatementTimeout;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.core.BaseConnection;

/** Keeps runs within their deadlines and the life of the measuring transaction, and undoes them. */
record RunLimits(MeasuringTransaction transaction) {
  interface Work<T> {
    T run() throws SQLException, IOException;
  }

  static int millis(long nanos) {
    return (int) Math.min(Integer.MAX_VALUE - 1, nanos / 1_000_000 + 1);
  }

  Connection connection() {
    return transaction.connection();
  }

  /** A deadline within the time that the transaction may still last. */
  long bounded(long deadlineNanos) throws SQLException {
    requireRunning();
    return transaction.beginRun(deadlineNanos);
  }

  /** A run that was cancelled for somebody else's sake counts for nothing. */
  void requireRunning() throws SQLException {
    Reason stopped = transaction.stopped();
    if (stopped != null) {
      throw new SQLException(stopped.description(), "57014");
    }
  }

  /**
   * Does some work in a savepoint that is then rolled back.
   *
   * @param generic whether prepared statements keep their plan from the first run on
   */
  <T> T undone(int timeoutMillis, boolean generic, Work<T> work) throws SQLException {
    BaseConnection connection = connection().unwrap(BaseConnection.class);
    try (Statement begin = connection.createStatement()) {
      begin.execute(
          "SAVEPOINT dpsub_run; SET LOCAL plan_cache_mode = %s; %s"
              .formatted(
                  generic ? "force_generic_plan" : "force_custom_plan",
                  StatementTimeout.atMost(timeoutMillis)));
    }
    try {
      T result = work.run();
      requireRunning();
      return result;
    } catch (IOException e) {
      throw new SQLException("The hashes of a long answer could not be written", "58030", e);
    } finally {
      connection.execSQLUpdate("ROLLBACK TO dpsub_run; RELEASE dpsub_run");
    }
  }
}
