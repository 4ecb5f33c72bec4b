package io.dpsub.advisor;

import io.dpsub.advisor.learn.PlanKey;
import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.sql.text.RewrittenSql;
import org.jspecify.annotations.Nullable;

/**
 * A plan written out for one statement.
 *
 * @param order null for the server's own order
 * @param reordered whether it joins other sets of relations than the statement as written does
 */
public record Rewriting(
    PlanKey plan, RewrittenSql sql, @Nullable PinnedOrder order, boolean reordered) {}
