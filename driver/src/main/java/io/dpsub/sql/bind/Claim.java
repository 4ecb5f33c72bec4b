package io.dpsub.sql.bind;

import io.dpsub.stats.RelationName;
import io.dpsub.stats.Witness;
import java.util.List;

/**
 * Something the catalog said that a rewrite relies on. {@link ClaimChecks} has the server confirm
 * it.
 */
public sealed interface Claim {
  /** A table has, or lacks, a column. */
  record HasColumn(RelationName table, String column, boolean present) implements Claim {}

  /** A column has one of PostgreSQL's own types, or a domain over it. */
  record HasType(RelationName table, String column, String type) implements Claim {}

  /** A table has exactly these columns. */
  record HasOnly(RelationName table, List<String> columns) implements Claim {}

  /** Catalog rows are unchanged. The precondition confirms this one, not a CTE. */
  record Unchanged(Witness witness) implements Claim {}

  /**
   * The role may read a column. The precondition asks, since no unread CTE does.
   *
   * @param name empty if any column will do
   * @param wholeRow whether that is a star or no name from the catalog, so that all are asked for
   */
  record MayRead(RelationName table, String name, boolean wholeRow) implements Claim {}

  /** A column has the same type in two tables. */
  record SameType(RelationName left, RelationName right, String column) implements Claim {}
}
