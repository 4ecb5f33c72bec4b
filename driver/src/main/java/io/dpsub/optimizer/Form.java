package io.dpsub.optimizer;

import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.facts.Page;
import io.dpsub.sql.text.RewrittenSql;
import org.jspecify.annotations.Nullable;

/**
 * A recipe written out for one statement. What makes it safe is derived here, and never stored.
 *
 * @param sql the statement to send, without the caller's comments; its markers may repeat
 * @param query the part of it that only reads, which is all of it unless it is a write
 * @param order null if the server orders the joins
 * @param precondition an SQL expression without markers, or nothing. It must be evaluated just
 *     before the statement, in the same transaction: it takes the tables' locks in the written
 *     order, and raises an error if a catalog fact that the form relies on is stale
 * @param canRaise whether it could raise an error on a row that the original never evaluates
 * @param rowCheck null if any number of rows is right
 * @param reordered whether it joins other sets of relations than the statement as written does
 * @param shape a digest of the blocks, relations and joins that its steps leave, whatever their
 *     literals, lists and spacing; empty if it has neither steps nor orders
 * @param workers null unless Citus plans it
 */
public record Form(
    Recipe recipe,
    RewrittenSql sql,
    RewrittenSql query,
    @Nullable PinnedOrder order,
    String precondition,
    boolean canRaise,
    @Nullable RowCheck rowCheck,
    boolean reordered,
    String shape,
    @Nullable WorkerPin workers) {
  /** Whether it may find that a cut has to choose among rows, and so give no answer. */
  public boolean checksCut() {
    return rowCheck != null || query.text().contains(Page.ALIAS);
  }

  /** One that changes no block. */
  public Form(
      Recipe recipe,
      RewrittenSql sql,
      RewrittenSql query,
      @Nullable PinnedOrder order,
      String precondition,
      boolean canRaise,
      @Nullable RowCheck rowCheck,
      boolean reordered) {
    this(recipe, sql, query, order, precondition, canRaise, rowCheck, reordered, "", null);
  }

  /** Its shape changes too, so that what was measured on other tables vouches for nothing. */
  Form with(WorkerPin pin) {
    return new Form(
        recipe, sql, query, order, precondition, canRaise, rowCheck, reordered, shape + "c", pin);
  }
}
