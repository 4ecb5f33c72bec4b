package io.dpsub.sql.joins;

import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Predicate;
import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.Namespace;
import io.dpsub.sql.syntax.FromSyntax.Side;
import io.dpsub.sql.text.Names;
import io.dpsub.stats.Column;
import io.dpsub.stats.RelationName;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code USING (k)} into {@code ON a.k = b.k} where nothing sees the merged column. Any other
 * USING or NATURAL join is kept as it is, and its equalities serve only for estimates.
 */
final class UsingJoins {
  private final Translation translation;
  private final JoinDrafts drafts;
  private final Namespace block;
  private final Set<Claim> claims = new HashSet<>();

  private UsingJoins(Translation translation, JoinDrafts drafts) {
    this.translation = translation;
    this.drafts = drafts;
    block = drafts.from.namespace();
  }

  /** Returns what the dissolved joins rely on. */
  static Set<Claim> dissolve(Translation translation, JoinDrafts drafts, FromNode from) {
    UsingJoins joins = new UsingJoins(translation, drafts);
    BoundJoin.below(from).stream().filter(BoundJoin::mergesColumns).forEach(joins::dissolve);
    return joins.claims;
  }

  private void dissolve(BoundJoin join) {
    List<String> columns = join.natural() ? commonColumns(join) : join.using();
    Set<Claim> reliedOn = new HashSet<>();
    for (String column : columns) {
      FromItem left = owner(join.left(), column, reliedOn);
      FromItem right = owner(join.right(), column, reliedOn);
      if (left != null && right != null) {
        drafts.of(join).on.add(equality(left, right, column));
        Namespace.EMPTY.and(join).justify(column, reliedOn);
      }
    }
    drafts.of(join).kept |=
        drafts.of(join).on.size() != columns.size() || Set.copyOf(columns).size() != columns.size();
    if (!drafts.of(join).kept) {
      claims.addAll(reliedOn);
      return;
    }
    // It would find a column twice in an input whose own join no longer merged it.
    for (BoundJoin below : BoundJoin.below(join)) {
      drafts.of(below).kept |=
          join.natural() ? below.mergesColumns() : !Collections.disjoint(below.using(), columns);
    }
    if (drafts.of(join).on.isEmpty()) {
      Predicate unknown = translation.predicate(join.relations(), 0, ConditionShapes.OPAQUE);
      drafts.of(join).on.add(new Conjunct(unknown, out -> {}, null, null));
    }
  }

  private static List<String> commonColumns(BoundJoin join) {
    List<String> names =
        join.right() instanceof FromItem input ? input.columns().names() : List.of();
    return names.stream()
        .filter(name -> Namespace.find(join.left(), Namespace.Key.column(name)).owner() != null)
        .toList();
  }

  private Conjunct equality(FromItem left, FromItem right, String column) {
    String leftText = block.qualifier(left) + "." + Names.quote(column);
    String rightText = block.qualifier(right) + "." + Names.quote(column);
    // USING demands a common type and = does not, so a test that is folded away demands it too.
    String demand =
        sameType(left, right, column)
            ? ""
            : " AND (true OR coalesce(%s, %s) IS NULL)".formatted(leftText, rightText);
    String text = leftText + " = " + rightText + demand;
    long both = left.relations() | right.relations();
    Condition shape =
        new Condition.Comparison(
            new Operand.ColumnRef(left.index(), column),
            Condition.Operator.EQUAL,
            new Operand.ColumnRef(right.index(), column));
    Predicate predicate =
        translation.predicate(both, translation.strictness.isStrictOperator("=") ? both : 0, shape);
    return new Conjunct(predicate, out -> out.text(text), null, null);
  }

  /**
   * The relation whose column holds the value that this name has in the input, if that is certain.
   */
  private @Nullable FromItem owner(FromNode input, String column, Set<Claim> reliedOn) {
    Namespace.Match match = Namespace.find(input, Namespace.Key.column(column));
    if (match.ambiguous() || match.doubted() != 0) {
      return null;
    }
    if (!(match.owner() instanceof BoundJoin merging)) {
      return match.owner() instanceof FromItem only && block.qualifier(only) != null ? only : null;
    }
    FromItem left = owner(merging.left(), column, reliedOn);
    FromItem right = owner(merging.right(), column, reliedOn);
    if (merging.side() == Side.FULL
        || left == null
        || right == null
        || !sameType(left, right, column)) {
      return null;
    }
    reliedOn.add(new Claim.SameType(table(left), table(right), column));
    return merging.side() == Side.RIGHT ? right : left;
  }

  private static boolean sameType(FromItem left, FromItem right, String column) {
    Column one = left.table() == null ? null : left.table().column(column);
    Column other = right.table() == null ? null : right.table().column(column);
    return one != null
        && other != null
        && one.type().equals(other.type())
        && declaredType(one) == declaredType(other);
  }

  /** A domain has its base type's name. */
  private static long declaredType(Column column) {
    Column.Declared declared = column.declared();
    return declared == null ? 0 : declared.type();
  }

  private static RelationName table(FromItem stored) {
    return stored.columns().tables().iterator().next();
  }
}
