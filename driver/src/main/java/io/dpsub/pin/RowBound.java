package io.dpsub.pin;

import io.dpsub.optimizer.RowCheck;
import io.dpsub.sql.facts.GiveUp;
import io.dpsub.sql.text.RewrittenSql;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How one call makes sure that no error, and no row too many, shows after a form's first row has
 * been passed on.
 *
 * @param most with more rows than this the original has to run
 * @param cap the caller's {@code setMaxRows}, or 0
 * @param onServer whether the server has to see to it, as the rows may take several fetches
 */
public record RowBound(long most, int cap, boolean onServer) {

  /**
   * Nothing if the row check cannot tell.
   *
   * @param fetchSize the caller's if it reads rows through a cursor, or 0
   */
  public static Optional<RowBound> of(
      Pin pin, List<@Nullable Object> values, int cap, int fetchSize) {
    RowCheck check = pin.rowCheck();
    long capped = cap == 0 ? PinnedQuery.ANY_ROWS : cap;
    if (check == null) {
      boolean onServer = pin.canRaise() && fetchSize > 0 && capped > fetchSize;
      return Optional.of(new RowBound(PinnedQuery.ANY_ROWS, cap, onServer));
    }
    OptionalLong allowed = check.mostRows(values);
    if (allowed.isEmpty()) {
      return Optional.empty();
    }
    long most = Math.min(allowed.getAsLong(), capped);
    return Optional.of(new RowBound(most, cap, fetchSize > 0 && most >= fetchSize));
  }

  /** What {@link PinnedQuery#run(int, long)} is left to check, by reading the rows at once. */
  public long mostInClient() {
    return onServer ? PinnedQuery.ANY_ROWS : most;
  }

  boolean countsInClient() {
    return mostInClient() != PinnedQuery.ANY_ROWS;
  }

  /**
   * The query to send. Counting makes the server store the rows before it returns the first, and a
   * scan of the store keeps their order, their labels and their columns' origins.
   */
  public RewrittenSql around(RewrittenSql query) {
    if (!onServer) {
      return query;
    }
    boolean checked = most != PinnedQuery.ANY_ROWS;
    String limit = checked ? " LIMIT " + (most + 1) : cap > 0 ? " LIMIT " + cap : "";
    String fits =
        "(SELECT pg_catalog.count(*) OPERATOR(pg_catalog.<=) %s FROM (SELECT FROM dpsub_rows%s) AS head)"
            .formatted(most, limit);
    return new RewrittenSql(
        "WITH dpsub_rows AS MATERIALIZED ("
            + query.text()
            + "\n) SELECT * FROM dpsub_rows WHERE "
            + GiveUp.unless(fits),
        query.parameterOrder());
  }
}
