package io.dpsub.pin;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.CachedQuery;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.jdbc.PgStatement;

/**
 * Lets the server keep the plans of the queries around a plain statement. A precondition takes far
 * longer to plan than to run. The form itself must be parsed each time, as a 'today' in it shows.
 *
 * <p>pgjdbc prepares all of a text or none, but goes on using a part that is prepared already. So
 * our queries come from its cache, and take the places of parts of a fresh text.
 *
 * @param escapeProcessing the caller's
 */
record KeptEnvelope(BaseConnection connection, PgStatement statement, boolean escapeProcessing) {
  /** No statement, so that no form could run if it stayed. */
  private static final String PLACEHOLDER = "dpsub_pin";

  /** pgjdbc does not say when it has dropped its prepared statements, as after DISCARD ALL. */
  private static final int RUNS_BETWEEN_PREPARING = 64;

  /** Sends the statements in one call. The form is the one of this number, counted from 0. */
  void execute(List<String> statements, int form) throws SQLException {
    List<String> sent = new ArrayList<>(statements);
    for (int i = 0; i < sent.size(); i++) {
      // A lost SAVEPOINT could not be undone.
      sent.set(i, i != form && sent.get(i).startsWith("SELECT") ? PLACEHOLDER : sent.get(i));
    }
    CachedQuery all = connection.createQuery(String.join("\n;", sent), escapeProcessing, false);
    Query[] parts = Objects.requireNonNull(all.query.getSubqueries());
    QueryExecutor cache = connection.getQueryExecutor();
    List<CachedQuery> borrowed = new ArrayList<>();
    int threshold = statement.getPrepareThreshold();
    try {
      for (int i = 0; i < sent.size(); i++) {
        if (i != form && sent.get(i).equals(PLACEHOLDER)) {
          CachedQuery kept = cache.borrowQuery(statements.get(i));
          borrowed.add(kept);
          parts[i] = kept.query;
        }
      }
      CachedQuery opening = borrowed.get(0);
      opening.increaseExecuteCount();
      // A form is sent because it recurs, so its first run is not too soon.
      int past = opening.getExecuteCount() - 1;
      // The other parts are then prepared too, until the garbage collector finds them.
      statement.setPrepareThreshold(past % RUNS_BETWEEN_PREPARING == 0 ? 1 : 0);
      statement.executeWithFlags(all, QueryExecutor.QUERY_NO_BINARY_TRANSFER);
    } finally {
      borrowed.forEach(cache::releaseQuery);
      // Another thread may have closed it, and the cancel is then the error to show.
      if (!statement.isClosed()) {
        statement.setPrepareThreshold(threshold);
      }
    }
  }
}
