package io.dpsub.sql.joins;

import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.syntax.FromSyntax.Side;
import java.util.List;

/**
 * Makes an outer join inner, or a full join one-sided, where a condition above it would drop every
 * row that it fills with NULLs.
 */
final class OuterJoins {
  private OuterJoins() {}

  /** Returns whether any join changed. */
  static boolean simplify(JoinDrafts drafts, FromNode node, long rejectedAbove) {
    if (!(node instanceof BoundJoin join)) {
      return false;
    }
    JoinDrafts.Draft draft = drafts.of(join);
    if (!draft.kept) {
      draft.side =
          Side.of(
              join.side().extendsLeft() && (rejectedAbove & join.left().relations()) == 0,
              join.side().extendsRight() && (rejectedAbove & join.right().relations()) == 0);
    }
    // A join's own condition drops rows only of an input that the join does not preserve.
    long own = draft.kept ? 0 : rejectedBy(draft.on);
    long left =
        (draft.side.extendsLeft() ? 0 : rejectedAbove) | (draft.side.extendsRight() ? 0 : own);
    long right =
        (draft.side.extendsRight() ? 0 : rejectedAbove) | (draft.side.extendsLeft() ? 0 : own);
    boolean changedLeft = simplify(drafts, join.left(), left);
    boolean changedRight = simplify(drafts, join.right(), right);
    return changedLeft || changedRight || draft.side != join.side();
  }

  static long rejectedBy(List<Conjunct> conjuncts) {
    long rejected = 0;
    for (Conjunct conjunct : conjuncts) {
      rejected |= conjunct.predicate().rejectsNullsOf();
    }
    return rejected;
  }
}
