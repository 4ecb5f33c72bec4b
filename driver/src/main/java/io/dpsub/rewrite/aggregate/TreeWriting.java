package io.dpsub.rewrite.aggregate;

import io.dpsub.plan.grouping.GroupTree;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import java.util.List;

/**
 * What all the SELECTs of one form share.
 *
 * @param rewired the classes whose equalities are written anew, so that each SELECT has those that
 *     were only implied
 */
record TreeWriting(BlockEdit edit, GroupedBlock block, List<EqualColumns> rewired) {
  TreeWriting(BlockEdit edit, GroupedBlock block, GroupTree.Group tree) {
    this(
        edit,
        block,
        block.equalColumns.stream()
            .filter(equal -> equal.columns().size() > 2 && !inOneSelect(equal.relations(), tree))
            .toList());
    rewired.forEach(equal -> equal.columns().forEach(edit.properties()::type));
  }

  private static boolean inOneSelect(long relations, GroupTree.Group tree) {
    return (relations & ~tree.inputs()) == 0
        || tree.groups().stream().anyMatch(group -> inOneSelect(relations, group));
  }

  /** The filters that stay as they were written. */
  List<Term> filters() {
    return block.chain.filters().stream()
        .filter(term -> rewired.stream().noneMatch(equal -> equal.holds(term)))
        .toList();
  }

  List<ItemColumn> equated(Term term) {
    return EqualColumns.sides(block.statement, block.select, term, edit.properties());
  }
}
