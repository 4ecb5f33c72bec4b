package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Site;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.facts.ColumnTypes;
import io.dpsub.sql.facts.Repeatability;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The changes to one SELECT that make up a site, and what they rely on. */
public final class BlockEdit {
  private final BoundStatement statement;
  private final BoundSelect select;
  private final List<Edit> edits = new ArrayList<>();
  private final Set<Claim> claims = new HashSet<>();
  private final Set<String> namesGiven = new HashSet<>();
  private boolean promising = true;

  BlockEdit(BoundStatement statement, BoundSelect select) {
    this.statement = statement;
    this.select = select;
  }

  public BoundStatement statement() {
    return statement;
  }

  public BoundSelect select() {
    return select;
  }

  public void replace(Span span, Sql replacement) {
    edits.add(replacement.replacing(span));
  }

  /** Writes FROM and WHERE anew. */
  public void replaceFrom(Sql from, List<Sql> where) {
    replace(select.select().fromAndWhere(), Sql.of("FROM %s%s", from, Sql.where(where)));
  }

  /** The site is promising only if every such call says so. */
  public void promisingIf(boolean condition) {
    promising &= condition;
  }

  /** A name that the statement does not have, so that nothing can capture it. */
  public String freshName(String stem) {
    String body = statement.text().body().toLowerCase(Locale.ROOT);
    int number = 1;
    while (body.contains("dpsub_" + stem + number) || !namesGiven.add("dpsub_" + stem + number)) {
      number++;
    }
    return "dpsub_" + stem + number;
  }

  /** Types whose claims become the site's. */
  public ColumnTypes types() {
    return new ColumnTypes(statement, claims);
  }

  public void relyOn(Claim claim) {
    claims.add(claim);
  }

  /** The query is about to be copied, or run once for each of many rows. */
  public void requireRepeatable(BoundQuery query) {
    claims.addAll(Unsound.ifNull(Repeatability.of(statement, query).orElse(null)));
  }

  public void requireRepeatable(Expr expression) {
    expression.forEach(
        node -> {
          if (node instanceof Expr.Subquery subquery) {
            requireRepeatable(statement.body(subquery));
          }
        });
  }

  public void requireRepeatable(FromItem item) {
    Unsound.unless(!(item.origin() instanceof Origin.Recursion) && !Repeatability.isUnread(item));
    if (item.origin() instanceof Origin.Functions functions) {
      functions.calls().forEach(call -> requireRepeatable(call.expression()));
    }
    // A CTE that the server computes once serves all copies alike, but one that it inlines does
    // not.
    boolean shared =
        item.origin() instanceof Origin.Cte read
            && read.cte().syntax().evaluation() == QuerySyntax.Evaluation.MATERIALIZED;
    if (item.query() != null && !shared) {
      requireRepeatable(item.query());
    }
  }

  void addAll(List<Edit> more) {
    edits.addAll(more);
  }

  Site site() {
    // The server allows a recursive reference only in certain places.
    Unsound.unless(
        statement.reach(select).stream()
            .flatMap(query -> query.fromItems().stream())
            .noneMatch(this::recursesHere));
    return new Site(promising, edits, claims, select.syntax().span());
  }

  private boolean recursesHere(FromItem item) {
    return item.origin() instanceof Origin.Recursion
        && select.syntax().span().contains(item.span());
  }
}
