package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Resolved;
import io.dpsub.rewrite.Site;
import io.dpsub.rewrite.Step;
import io.dpsub.rewrite.Unsound;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.facts.Properties;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Span;
import io.dpsub.stats.Witness;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** The changes to one SELECT that make up a site, and what they rely on. */
public final class BlockEdit {
  private final Resolved resolved;
  private final BoundStatement statement;
  private final BoundSelect select;
  private final Draft draft;

  /** What the edits of one site share, if it spans several blocks. */
  private static final class Draft {
    final List<Edit> edits = new ArrayList<>();
    final Set<Claim> claims = new HashSet<>();
    final Set<String> namesGiven = new HashSet<>();
    boolean promising = true;
  }

  private BlockEdit(Resolved resolved, BoundSelect select, Draft draft) {
    resolved.requireMovable(select);
    this.resolved = resolved;
    this.statement = resolved.statement();
    this.select = select;
    this.draft = draft;
  }

  /** The writing may find it {@link Unsound}. */
  public static Site site(
      Step step, Resolved resolved, BoundSelect select, Consumer<BlockEdit> writing) {
    Draft draft = new Draft();
    writing.accept(new BlockEdit(resolved, select, draft));
    return new Site(step, draft.promising, draft.edits, draft.claims);
  }

  /** For changes to another block, as part of the same site. */
  public BlockEdit of(BoundSelect other) {

    return new BlockEdit(resolved, other, draft);
  }

  /** It comes before the statement's own CTEs, so that none of them hides a table from it. */
  public void addCte(Sql cte) {
    QuerySyntax whole = Objects.requireNonNull(statement.query().syntax());
    QuerySyntax.With with = whole.with();

    draft.edits.add(
        0,
        with == null
            ? Sql.of("WITH %s %s", cte, out -> out.copy(whole.span())).replacing(whole.span())
            : Sql.of("%s %s,", Sql.copy(with.keywords()), cte).replacing(with.keywords()));
  }

  public BoundStatement statement() {
    return statement;
  }

  public BoundSelect select() {
    return select;
  }

  public void replace(Span span, Sql replacement) {
    draft.edits.add(replacement.replacing(span));
  }

  /** Writes FROM and WHERE anew. */
  public void replaceFrom(Sql from, List<Sql> where) {
    replace(select.select().fromAndWhere(), Sql.of("FROM %s%s", from, Sql.where(where)));
  }

  public void relyOn(Witness witness) {
    draft.claims.add(new Claim.Unchanged(witness));
  }

  /** The site is promising only if every such call says so. */
  public void promisingIf(boolean condition) {
    draft.promising &= condition;
  }

  /** A name that the statement does not have, so that nothing can capture it. */
  public String freshName(String stem) {

    int number = 1;
    while (statement.text().mentions("dpsub_" + stem + number)
        || !draft.namesGiven.add("dpsub_" + stem + number)) {
      number++;
    }
    return "dpsub_" + stem + number;
  }

  /** Properties whose claims become the site's. */
  public Properties properties() {
    return resolved.properties().claiming(draft.claims);
  }

  /** The same for a choice on which no answer rests. */
  public Properties guesses() {
    return resolved.properties();
  }

  /** The query is about to be copied, or run once for each of many rows. */
  public void requireRepeatable(BoundQuery query) {
    Unsound.NOT_REPEATABLE.unless(properties().isRepeatable(query));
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
    Unsound.NOT_REPEATABLE.unless(
        !(item.origin() instanceof Origin.Recursion) && !item.isUnreadView());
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
    draft.edits.addAll(more);
  }
}
