package io.dpsub.rewrite;

import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Namespace;
import io.dpsub.sql.facts.Properties;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.FromSyntax;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spells out the columns of one SELECT's stars, and those that USING and NATURAL merge.
 *
 * <p>A merged column is that of the side whose rows all stay. If anything sees it, the two sides
 * must have no type, modifier or collation to choose between. A full join takes whichever it has.
 */
final class ShownColumns {
  private final BoundStatement statement;
  private final RelationNames names;
  private final Set<Claim> claims = new HashSet<>();

  /** The label is null for the star of a relation whose columns cannot be named one by one. */
  private record Shown(@Nullable String label, String sql, @Nullable ItemColumn column) {}

  ShownColumns(BoundStatement statement, RelationNames names) {
    this.statement = statement;
    this.names = names;
  }

  Set<Claim> claims() {
    return claims;
  }

  /** Null if the star has to stay. */
  @Nullable String spelledOut(BoundSelect select, Expr.Name star) {
    FromNode owner = statement.reference(star).owner();
    try {
      List<Shown> columns =
          (owner == null ? select.from().trees() : List.of(owner))
              .stream().flatMap(tree -> shown(tree).stream()).toList();
      return columns.isEmpty() || (owner != null && columns.get(0).label == null)
          ? null
          : columns.stream()
              .map(
                  each ->
                      each.label == null ? each.sql : each.sql + " AS " + Names.quote(each.label))
              .collect(Collectors.joining(", "));
    } catch (Unsound.Found unresolved) {
      return null;
    }
  }

  /** The edits that give all of its joins an ON clause; none if one of them cannot have it. */
  List<Edit> withOn(BoundSelect select) {
    List<Edit> edits = new ArrayList<>();
    try {
      if (!select.hidesOutputs() && !select.stars().isEmpty()) {
        select.from().trees().forEach(this::shown);
      }
      // Spelling the stars out must make each key certain, or it might have been a merged column.
      Unsound.UNRESOLVED.unless(
          select.keys().stream().allMatch(BoundSelect.Key::certain)
              || (select.fromItems().stream().noneMatch(item -> item.columns().open())
                  && !select.stars().isEmpty()));
      for (Expr.Name name : statement.namesIn(select.span())) {
        FromNode owner = Unsound.UNRESOLVED.ifNull(statement.reference(name).owner());
        if (owner instanceof BoundJoin join && select.fromItems().contains(join.items().get(0))) {
          edits.add(Edit.replacing(name.span(), merged(join, name.path().get(0)).sql));
        }
      }
      select.from().joins().stream()
          .filter(BoundJoin::mergesColumns)
          .forEach(join -> edits.add(withOn(join)));
      return edits;
    } catch (Unsound.Found unresolved) {
      claims.clear();
      return List.of();
    }
  }

  private Edit withOn(BoundJoin join) {
    List<String> equalities =
        mergedNames(join).stream()
            .map(name -> column(join.left(), name).sql + " = " + column(join.right(), name).sql)
            .toList();
    String on = "ON " + (equalities.isEmpty() ? "true" : String.join(" AND ", equalities)) + " ";
    Span span = Objects.requireNonNull(join.merging());
    Span afterNatural = new Span(span.start() + "natural".length(), span.end());
    return join.natural()
        ? new Edit(span, out -> out.copy(afterNatural).text(" " + on))
        : Edit.replacing(span, on);
  }

  private List<String> mergedNames(BoundJoin join) {
    if (!join.natural()) {
      return join.using();
    }
    List<String> common = new ArrayList<>(labels(join.left()));
    common.retainAll(labels(join.right()));
    return common;
  }

  private List<String> labels(FromNode input) {
    return shown(input).stream().map(each -> Unsound.UNRESOLVED.ifNull(each.label)).toList();
  }

  /** A join shows its merged columns first, and each of them once. */
  private List<Shown> shown(FromNode node) {
    if (node instanceof BoundJoin join) {
      List<String> merged = mergedNames(join);
      return Stream.concat(
              merged.stream().map(name -> merged(join, name)),
              Stream.concat(shown(join.left()).stream(), shown(join.right()).stream())
                  .filter(
                      each ->
                          merged.isEmpty()
                              || !merged.contains(Unsound.UNRESOLVED.ifNull(each.label))))
          .toList();
    }
    FromItem item = (FromItem) node;
    List<String> labels = item.columns().names();
    if (item.columns().open() || labels.isEmpty() || Set.copyOf(labels).size() < labels.size()) {
      return List.of(new Shown(null, qualifier(item) + ".*", null));
    }
    claims.addAll(item.columns().claimsOfCompleteness());
    return labels.stream().map(label -> column(item, label)).toList();
  }

  private Shown column(FromNode input, String name) {
    Namespace.Match match = Namespace.find(input, Namespace.Key.column(name));
    Unsound.UNRESOLVED.unless(!match.ambiguous() && match.doubted() == 0);
    FromNode owner = Unsound.UNRESOLVED.ifNull(match.owner());
    return owner instanceof FromItem item
        ? new Shown(name, qualifier(item) + "." + Names.quote(name), new ItemColumn(item, name))
        : merged((BoundJoin) owner, name);
  }

  private Shown merged(BoundJoin join, String name) {
    Shown left = column(join.left(), name);
    Shown right = column(join.right(), name);
    if (join.side() == FromSyntax.Side.FULL) {
      return new Shown(name, "(coalesce(" + left.sql + ", " + right.sql + "))", null);
    }
    Unsound.TYPE.unless(
        left.column != null
            && right.column != null
            && new Properties(statement)
                .claiming(claims)
                .areDeclaredAlike(left.column, right.column));
    return join.side() == FromSyntax.Side.RIGHT ? right : left;
  }

  private String qualifier(FromItem item) {
    return Unsound.UNRESOLVED.ifNull(names.qualifier(item));
  }
}
