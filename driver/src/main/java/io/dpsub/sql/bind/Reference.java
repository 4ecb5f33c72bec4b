package io.dpsub.sql.bind;

import org.jspecify.annotations.Nullable;

/**
 * What a name in an expression stands for.
 *
 * @param owner a relation, or the USING or NATURAL join that merges the column; null if a relation
 *     whose columns are not all known may have it
 * @param depth how many scopes lie between the name and its owner; 0 in the same block
 * @param column null for a whole row, a merged or system column, and one that is not known
 */
public record Reference(@Nullable FromNode owner, int depth, @Nullable ItemColumn column) {
  static final Reference UNKNOWN = new Reference(null, 0, null);
}
