package io.dpsub.sql.bind;

import io.dpsub.stats.RelationName;

/**
 * Something the catalog said that a rewrite relies on. {@link ClaimChecks} has the server confirm
 * it.
 */
public sealed interface Claim {
  /** A table has, or lacks, a column. */
  record HasColumn(RelationName table, String column, boolean present) implements Claim {}

  /** A column is an integer or numeric, so that a sum over it does not depend on the plan. */
  record Exact(RelationName table, String column) implements Claim {}

  /** A column has the same type in two tables. */
  record SameType(RelationName left, RelationName right, String column) implements Claim {}
}
