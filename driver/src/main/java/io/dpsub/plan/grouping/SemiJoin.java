package io.dpsub.plan.grouping;

import io.dpsub.plan.Block;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Predicate;
import java.util.ArrayList;
import java.util.List;

/**
 * A semi or anti join, which the search makes as soon as the relations that it needs are joined.
 */
record SemiJoin(JoinKind kind, long relation, long needs) {
  /** A block has them above all its other joins. */
  static List<SemiJoin> of(Block block) {
    List<SemiJoin> found = new ArrayList<>();
    for (JoinTree tree = block.written();
        tree instanceof JoinTree.Join join
            && (join.kind() == JoinKind.SEMI || join.kind() == JoinKind.ANTI);
        tree = join.left()) {
      long named =
          join.predicates().stream().mapToLong(Predicate::relations).reduce(0, (a, b) -> a | b);
      found.add(
          new SemiJoin(join.kind(), join.right().relations(), named & join.left().relations()));
    }
    return found;
  }
}
