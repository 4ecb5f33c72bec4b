package io.dpsub.sql;

import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Predicate;
import io.dpsub.sql.FromSyntax.Side;
import io.dpsub.sql.text.Names;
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
  private final QueryBinder queries;
  private final Namespace block;
  private final Set<Claim> claims = new HashSet<>();

  private UsingJoins(QueryBinder queries, Namespace block) {
    this.queries = queries;
    this.block = block;
  }

  /** Returns what the dissolved joins rely on. */
  static Set<Claim> dissolve(QueryBinder queries, FromNode from) {
    UsingJoins joins = new UsingJoins(queries, Namespace.EMPTY.and(from));
    WrittenJoin.below(from).stream().filter(WrittenJoin::mergesColumns).forEach(joins::dissolve);
    return joins.claims;
  }

  private void dissolve(WrittenJoin join) {
    List<String> columns = join.natural ? commonColumns(join) : join.using;
    Set<Claim> reliedOn = new HashSet<>();
    for (String column : columns) {
      Input left = owner(join.left, column, reliedOn);
      Input right = owner(join.right, column, reliedOn);
      if (left != null && right != null) {
        join.on.add(equality(left, right, column));
        Namespace.EMPTY.and(join).justify(column, reliedOn);
      }
    }
    join.kept |= join.on.size() != columns.size() || Set.copyOf(columns).size() != columns.size();
    if (!join.kept) {
      claims.addAll(reliedOn);
      return;
    }
    // It would find a column twice in an input whose own join no longer merged it.
    for (WrittenJoin below : WrittenJoin.below(join)) {
      below.kept |=
          join.natural ? below.mergesColumns() : !Collections.disjoint(below.using, columns);
    }
    if (join.on.isEmpty()) {
      Predicate unknown = queries.statement.predicate(join.relations(), 0, Shapes.OPAQUE);
      join.on.add(new Conjunct(unknown, out -> {}, null, null));
    }
  }

  private static List<String> commonColumns(WrittenJoin join) {
    List<String> names = join.right instanceof Input input ? input.columns().names() : List.of();
    return names.stream()
        .filter(name -> Namespace.find(join.left, Namespace.Key.column(name)).owner() != null)
        .toList();
  }

  private Conjunct equality(Input left, Input right, String column) {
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
        queries.statement.predicate(both, queries.catalog.isStrictOperator("=") ? both : 0, shape);
    return new Conjunct(predicate, out -> out.text(text), null, null);
  }

  /**
   * The relation whose column holds the value that this name has in the input, if that is certain.
   */
  private @Nullable Input owner(FromNode input, String column, Set<Claim> reliedOn) {
    Namespace.Match match = Namespace.find(input, Namespace.Key.column(column));
    if (match.ambiguous() || match.doubted() != 0) {
      return null;
    }
    if (!(match.owner() instanceof WrittenJoin merging)) {
      return match.owner() instanceof Input only && block.qualifier(only) != null ? only : null;
    }
    Input left = owner(merging.left, column, reliedOn);
    Input right = owner(merging.right, column, reliedOn);
    if (merging.side == Side.FULL
        || left == null
        || right == null
        || !sameType(left, right, column)) {
      return null;
    }
    reliedOn.add(new Claim.SameType(table(left), table(right), column));
    return merging.side == Side.RIGHT ? right : left;
  }

  private static boolean sameType(Input left, Input right, String column) {
    String type = left.type(column);
    return type != null && type.equals(right.type(column));
  }

  private static RelationName table(Input stored) {
    return stored.columns().tables().iterator().next();
  }
}
