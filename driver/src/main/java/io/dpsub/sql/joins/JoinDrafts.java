package io.dpsub.sql.joins;

import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.FromClause;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.Scope;
import io.dpsub.sql.syntax.FromSyntax.Side;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One block's joins as a single tree, and what becomes of each on its way to the planner. */
final class JoinDrafts {
  /** Null without a FROM clause. */
  final @Nullable FromNode root;

  final FromClause from;
  private final Map<Long, Draft> byRelations = new HashMap<>();

  /** A join whose side simplification may change, and whose conjuncts may move. */
  static final class Draft {
    final List<Conjunct> on = new ArrayList<>();
    Side side;

    /**
     * Whether USING or NATURAL stays as written, so that exactly these two inputs must meet here.
     */
    boolean kept;

    private Draft(Side side, boolean kept) {
      this.side = side;
      this.kept = kept;
    }
  }

  /** With {@code starred}, every merged column is seen. */
  JoinDrafts(Translation translation, BoundQuery block, boolean starred) {
    from = block.from();
    root = from.trees().stream().reduce(this::comma).orElse(null);
    for (BoundJoin join : root == null ? List.<BoundJoin>of() : BoundJoin.below(root)) {
      Draft draft = new Draft(join.side(), join.natural() || (starred && join.mergesColumns()));
      join.on()
          .forEach(term -> draft.on.add(Conjunct.of(term, join.side() == Side.INNER, translation)));
      byRelations.put(join.relations(), draft);
    }
    if (from.joins().stream().anyMatch(BoundJoin::mergesColumns)) {
      block.scopes().forEach(this::keepJoinsSeenBy);
    }
  }

  Draft of(BoundJoin join) {
    return Objects.requireNonNull(byRelations.get(join.relations()));
  }

  private void keepJoinsSeenBy(Scope scope) {
    for (Scope.Lookup lookup : scope.lookups()) {
      if (lookup.match().owner() instanceof BoundJoin merging) {
        of(merging).kept = true;
      }
    }
  }

  /**
   * A lateral relation must have what it reads in the left input of its own join, so {@code a,
   * f(a.x) JOIN b} becomes {@code (a CROSS JOIN f(a.x)) JOIN b}.
   */
  private FromNode comma(FromNode earlier, FromNode next) {
    boolean readsEarlier =
        from.items().stream()
            .anyMatch(
                item ->
                    (item.relations() & next.relations()) != 0
                        && (item.dependencies() & earlier.relations()) != 0);
    if (!readsEarlier
        || !(next instanceof BoundJoin join)
        || join.mergesColumns()
        || join.side().extendsLeft()) {
      return BoundJoin.cross(earlier, next);
    }
    return new BoundJoin(
        join.side(), comma(earlier, join.left()), join.right(), List.of(), null, join.on());
  }
}
