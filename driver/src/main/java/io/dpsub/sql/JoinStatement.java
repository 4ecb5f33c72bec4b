package io.dpsub.sql;

import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import io.dpsub.sql.text.RewrittenSql;
import java.util.List;
import java.util.Map;

/** A query whose joins may be reordered. Immutable, and safe to share between threads. */
public non-sealed interface JoinStatement extends Analysis {

  /**
   * Every block, those of views and of subqueries in expressions too, each after the blocks that it
   * reads from. A block's id is its index here.
   */
  List<Block> blocks();

  /** Whether the outermost query has an ORDER BY, without which a row limit shows the row order. */
  boolean ordered();

  /** Whether some predicate or derived column could raise an error on some row. */
  boolean canRaise();

  /**
   * Writes the statement with these joins, given by block id for every block that is not frozen and
   * has two or more relations. The comments of the original are not in it.
   */
  RewrittenSql rewrite(Map<Integer, JoinTree> joins);
}
