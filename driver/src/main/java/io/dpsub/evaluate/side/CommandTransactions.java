package io.dpsub.evaluate.side;

import io.dpsub.sql.text.Reason;
import io.dpsub.stats.Sharding;
import io.dpsub.stats.Table;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/** Measuring transactions on a command's own connection. */
final class CommandTransactions {
  private static final long LOCK_POLL_MILLIS = 50;

  private CommandTransactions() {}

  static MeasuringTransaction begin(
      Connection own,
      @Nullable StatisticsCollector pool,
      Collection<Table> tables,
      boolean writable,
      BooleanSupplier waits)
      throws SQLException {
    BaseConnection connection = own.unwrap(BaseConnection.class);
    boolean autoCommit = connection.getAutoCommit();
    boolean room = LockTable.hasRoomFor(tables, connection);
    TransactionStart.undo(connection, autoCommit);
    if (!room) {
      throw new SQLException(Reason.TOO_MANY_LOCKS.description(), "53200");
    }
    TransactionStart start = awaitLock(connection, autoCommit, writable, waits);
    boolean sharded = Sharding.isAmong(tables);
    if (sharded) {
      CitusWorkers.prepare(connection, tables, Integer.MAX_VALUE);
    }
    MeasuringTransaction transaction =
        new MeasuringTransaction(
            connection,
            start.server().inRecovery(),
            false,
            why -> {
              try {
                TransactionStart.undo(connection, autoCommit);
              } catch (SQLException e) {
                connection.getQueryExecutor().abort();
              }
            });
    Watcher watcher = pool == null ? null : new Watcher(pool, start, sharded);
    transaction.watch(
        () ->
            watcher != null && watcher.objection(transaction.runBegan()) == Reason.BLOCKED_ANOTHER
                ? Reason.BLOCKED_ANOTHER
                : null,
        false);
    return transaction;
  }

  /** Each attempt is a transaction of its own, so that the wait holds no snapshot. */
  private static TransactionStart awaitLock(
      Connection connection, boolean autoCommit, boolean writable, BooleanSupplier waits)
      throws SQLException {
    while (true) {
      TransactionStart start = null;
      try {
        start = TransactionStart.on(connection, writable);
      } finally {
        if ((start == null || !start.locked()) && !connection.isClosed()) {
          TransactionStart.undo(connection, autoCommit);
        }
      }
      if (start.locked()) {
        return start;
      }
      if (!waits.getAsBoolean()) {
        throw new SQLException("the budget ran out while another session measured");
      }
      try {
        Thread.sleep(LOCK_POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new SQLException("Interrupted while another measurement ran", "57014", e);
      }
    }
  }
}
