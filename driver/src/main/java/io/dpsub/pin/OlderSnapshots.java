package io.dpsub.pin;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/**
 * From its second statement on, a transaction under REPEATABLE READ or SERIALIZABLE cannot see what
 * was added to the catalog since its first, although the server uses it. Its precondition then
 * proves too little. pgjdbc does not know the level, so the server tells it by an error, once.
 */
final class OlderSnapshots {
  private static final String MARK = "dpsub.older_snapshot";

  /** An SQL expression that raises an error unless each statement gets a new snapshot. */
  static final String CHECK =
      "CASE WHEN pg_catalog.starts_with(pg_catalog.current_setting('transaction_isolation'), 'read')"
          + " THEN '' ELSE pg_catalog.current_setting('"
          + MARK
          + "') END";

  private static final Set<BaseConnection> MET =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private OlderSnapshots() {}

  /** Once one was met it asks, which costs far less than a needless confirmation elsewhere. */
  static boolean areLikelyOn(BaseConnection connection) throws SQLException {
    return MET.contains(connection)
        && connection.getTransactionState() != TransactionState.FAILED
        && connection.getTransactionIsolation() > Connection.TRANSACTION_READ_COMMITTED;
  }

  /** Takes note if this is what {@link #CHECK} comes to. */
  static boolean explain(Outcome outcome, BaseConnection connection) {
    return outcome instanceof Outcome.Failed failed
        && String.valueOf(failed.cause().getMessage()).contains(MARK)
        && MET.add(connection);
  }
}
