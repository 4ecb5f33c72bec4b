package io.dpsub.sql.bind;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A FROM clause, which may be empty.
 *
 * @param trees what stands between its commas
 * @param items its relations in the order written
 * @param terms the arguments of its functions and the conjuncts of its ON clauses
 */
public record FromClause(List<FromNode> trees, List<FromItem> items, List<Term> terms) {
  static final FromClause NONE = new FromClause(List.of(), List.of(), List.of());

  /** All that WHERE can see. */
  public Namespace namespace() {
    return new Namespace(trees);
  }

  public List<BoundJoin> joins() {
    return trees.size() == items.size()
        ? List.of()
        : trees.stream().flatMap(tree -> BoundJoin.below(tree).stream()).toList();
  }

  /** The relations that an outer join can fill with NULLs. */
  public long nullable() {
    return joins().stream().mapToLong(BoundJoin::nullable).reduce(0, (a, b) -> a | b);
  }

  /** Whether a column belongs to one of its own items. */
  public boolean owns(@Nullable ItemColumn column) {
    return column != null && items.contains(column.item());
  }
}
