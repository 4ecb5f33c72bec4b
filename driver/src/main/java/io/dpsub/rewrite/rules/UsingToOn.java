package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.rewrite.parts.Unsound;
import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Namespace;
import io.dpsub.sql.facts.ColumnTypes;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.FromSyntax.Side;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Span;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Spells USING out, so that the other rules can take its joins apart.
 *
 * <pre>
 * SELECT k FROM a LEFT JOIN b USING (k)
 * SELECT a.k FROM a LEFT JOIN b ON a.k = b.k
 * </pre>
 *
 * <p>A merged column is that of the side whose rows all stay, so no join may be FULL. If anything
 * sees the column, both sides must have one type, with no scale or collation to choose between.
 */
final class UsingToOn extends BlockRule {
  private static final Set<String> MERGED_AS_THEY_ARE =
      Keywords.words("int2 int4 int8 uuid bool date");

  @Override
  public String name() {
    return "using-to-on";
  }

  @Override
  public boolean opensWay() {
    return true;
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    List<BoundJoin> merging =
        select.from().joins().stream().filter(BoundJoin::mergesColumns).toList();
    if (!merging.isEmpty()
        && merging.stream().noneMatch(join -> join.natural() || join.side() == Side.FULL)) {
      offer.site(UsingToOn::spellOut);
    }
  }

  private static void spellOut(BlockEdit edit) {
    BoundSelect select = edit.select();
    Renaming renaming = new Renaming(edit, select);
    for (Expr.Name name : edit.statement().namesIn(select.syntax().span())) {
      if (renaming.ownerInBlock(name) instanceof BoundJoin join) {
        ItemColumn column = seen(edit, join, name.path().get(0));
        requireSameMeaning(edit, name, column);
        if (select.select().fromAndWhere().contains(name.span())) {
          renaming.substitute(name, renaming.column(column));
        } else {
          edit.replace(name.span(), renaming.column(column));
        }
      }
    }
    for (Span star : select.hidesOutputs() ? List.<Span>of() : select.stars()) {
      Stream<ItemColumn> columns =
          select.from().trees().stream().flatMap(tree -> shown(edit, tree));
      edit.replace(star, Sql.list(columns.map(renaming::column).toList()));
    }
    edit.replaceFrom(
        Sql.list(select.from().trees().stream().map(tree -> withOn(edit, renaming, tree)).toList()),
        renaming.conjuncts(select.where()));
  }

  /** A subquery's alias could hide the relation, and a sort key could be an output's label. */
  private static void requireSameMeaning(BlockEdit edit, Expr.Name name, ItemColumn column) {
    BoundSelect select = edit.select();
    Unsound.unless(
        edit.statement().reference(name).depth() == 0
            || edit.statement().fromItems().stream()
                    .filter(item -> Objects.equals(item.name(), column.item().name()))
                    .count()
                == 1);
    Unsound.unless(
        Stream.concat(select.orderBy().stream(), select.distinctOn().stream())
            .noneMatch(key -> !key.certain() && key.written().equals(name)));
  }

  private static Sql withOn(BlockEdit edit, Renaming renaming, FromNode node) {
    if (!(node instanceof BoundJoin join)) {
      return renaming.from(node);
    }
    List<Sql> on = renaming.conjuncts(join.on());
    Unsound.unless(Set.copyOf(join.using()).size() == join.using().size());
    for (String name : join.using()) {
      ItemColumn left = source(edit, join.left(), name);
      ItemColumn right = source(edit, join.right(), name);
      Unsound.ifNull(ColumnTypes.common(edit.types().of(left), edit.types().of(right)));
      on.add(Sql.of("%s = %s", renaming.column(left), renaming.column(right)));
    }
    return Renaming.joined(
        join, input -> withOn(edit, renaming, input), Sql.of(" ON %s", Sql.and(on)));
  }

  /** The column whose value a name has in an input of a join. */
  private static ItemColumn source(BlockEdit edit, FromNode input, String name) {
    Namespace.Match match = Namespace.find(input, Namespace.Key.column(name));
    Unsound.unless(!match.ambiguous() && match.doubted() == 0);
    Set<Claim> claims = new HashSet<>();
    Namespace.EMPTY.and(input).justify(name, claims);
    claims.forEach(edit::relyOn);
    FromNode owner = Unsound.ifNull(match.owner());
    return owner instanceof BoundJoin join
        ? seen(edit, join, name)
        : new ItemColumn((FromItem) owner, name);
  }

  private static ItemColumn seen(BlockEdit edit, BoundJoin join, String name) {
    ItemColumn left = source(edit, join.left(), name);
    ItemColumn right = source(edit, join.right(), name);
    String type = Unsound.ifNull(edit.types().of(left));
    Unsound.unless(MERGED_AS_THEY_ARE.contains(type) && type.equals(edit.types().of(right)));
    return join.side() == Side.RIGHT ? right : left;
  }

  /** What a star shows: a join's merged columns first, and each of them once. */
  private static Stream<ItemColumn> shown(BlockEdit edit, FromNode node) {
    if (node instanceof BoundJoin join) {
      return Stream.concat(
          join.using().stream().map(name -> seen(edit, join, name)),
          Stream.concat(shown(edit, join.left()), shown(edit, join.right()))
              .filter(column -> !join.using().contains(column.name())));
    }
    return edit.allColumns((FromItem) node).stream();
  }
}
