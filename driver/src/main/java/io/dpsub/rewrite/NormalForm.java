package io.dpsub.rewrite;

import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.facts.Privileges;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The edits after which a piece of a statement means the same wherever it is put.
 *
 * <pre>
 * SELECT *, (SELECT max(x) FROM a) FROM a JOIN b USING (k) GROUP BY max
 * SELECT a.k AS k, a.x AS x, b.y AS y, (SELECT max(a_2.x) AS max FROM a a_2) AS max
 * FROM a JOIN b ON a.k = b.k GROUP BY 4
 * </pre>
 *
 * <p>What is not certain stays as it was written, and keeps rules from its query.
 */
final class NormalForm {
  private final BoundStatement statement;
  private final Set<Claim> claims;
  private final RelationNames names;
  private final List<Edit> edits = new ArrayList<>();

  /** Keys that may be labels, and so must not be qualified. */
  private final Set<Span> uncertain = new HashSet<>();

  private boolean spellsOutJoins;

  /** What the edits rely on joins the claims. */
  NormalForm(BoundStatement statement, Set<Claim> claims) {
    this.statement = statement;
    this.claims = claims;
    names = RelationNames.unique(statement);
    edits.addAll(names.declarations());
    statement.ownSelects().forEach(this::normalize);
    for (Expr.Name name : statement.names()) {
      if (!uncertain.contains(name.span())) {
        names.qualified(name).ifPresent(edits::add);
      }
    }
    // The server would choose anew if a nearer table gained a column of that name.
    for (BoundQuery query : statement.ownQueries()) {
      query.scopes().forEach(scope -> scope.justifyMisses(claims));
    }
  }

  List<Edit> edits() {
    return edits;
  }

  boolean spellsOutJoins() {
    return spellsOutJoins;
  }

  /**
   * For a statement that needs no more edits: whether a query, with these nodes, is in normal form.
   */
  boolean resolves(BoundQuery query, List<Expr> nodes) {
    return query.fromItems().stream().allMatch(item -> names.qualifier(item) != null)
        && nodes.stream()
            .allMatch(
                node ->
                    !(node instanceof Expr.Name name)
                        || (statement.reference(name).owner() instanceof FromItem item
                            && names.qualifier(item) != null))
        && (!(query instanceof BoundSelect select)
            || (select.stars().isEmpty()
                && select.keys().stream().allMatch(BoundSelect.Key::certain)
                && select.from().joins().stream().noneMatch(BoundJoin::mergesColumns)));
  }

  private void normalize(BoundSelect select) {
    ShownColumns shown = new ShownColumns(statement, names);
    boolean merges = select.from().joins().stream().anyMatch(BoundJoin::mergesColumns);
    List<Edit> joins = merges ? shown.withOn(select) : List.of();
    for (QuerySyntax.Item item : select.select().items()) {
      Expr value = item.value();
      if (value instanceof Expr.Name star && star.star()) {
        if (select.hidesOutputs()) {
          claims.addAll(Privileges.ofAllColumns(select));
        }
        String columns =
            select.hidesOutputs()
                ? "1"
                : star.path().isEmpty() && merges && joins.isEmpty()
                    ? null
                    : shown.spelledOut(select, star);
        if (columns != null) {
          edits.add(Edit.replacing(item.span(), columns));
        }
      } else if (select.lacksLabel(item)) {
        Optional.ofNullable(statement.label(value))
            .ifPresent(
                label -> edits.add(Edit.suffixing(item.span(), " AS " + Names.quote(label))));
      }
    }
    edits.addAll(joins);
    spellsOutJoins |= !joins.isEmpty();
    claims.addAll(shown.claims());
    select.groupKeys().forEach(key -> bind(select, key, true));
    Stream.concat(select.distinctOn().stream(), select.orderBy().stream())
        .forEach(key -> bind(select, key, false));
  }

  /** A sort key finds a label first, but a grouping key finds a column first. */
  private void bind(BoundSelect select, BoundSelect.Key key, boolean grouping) {
    OutputColumn output = key.output();
    if (!key.certain()) {
      uncertain.add(key.written().span());
    } else if (output != null
        && key.written() instanceof Expr.Name
        && select.listsAllOutputs()
        && (grouping || Collections.frequency(select.columns().names(), output.label()) > 1)) {
      edits.add(
          Edit.replacing(
              key.written().span(), Integer.toString(select.outputs().indexOf(output) + 1)));
      if (grouping) {
        select.from().namespace().justify(output.label(), claims);
      }
    }
  }
}
