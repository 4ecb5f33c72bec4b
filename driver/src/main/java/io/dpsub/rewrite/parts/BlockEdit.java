package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Site;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.Columns;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The changes to one SELECT that make up a site, and what they rely on. */
public final class BlockEdit {
  private final BoundStatement statement;
  private final BoundSelect select;
  private final Draft draft;

  /** What the edits of one site share, if it spans several blocks. */
  private static final class Draft {
    final List<Edit> edits = new ArrayList<>();
    final Set<Claim> claims = new HashSet<>();
    final Set<String> namesGiven = new HashSet<>();
    boolean promising = true;
    boolean wholeStatement;
  }

  private BlockEdit(BoundStatement statement, BoundSelect select, Draft draft) {
    this.statement = statement;
    this.select = select;
    this.draft = draft;
  }

  /** Nothing if the writing throws {@link Unsound}. */
  public static Optional<Site> attempt(
      BoundStatement statement, BoundSelect select, Consumer<BlockEdit> writing) {
    BlockEdit edit = new BlockEdit(statement, select, new Draft());
    try {
      writing.accept(edit);
      return Optional.of(edit.site());
    } catch (Unsound unsound) {
      return Optional.empty();
    }
  }

  /** For changes to another block, as part of the same site. */
  public BlockEdit of(BoundSelect other) {
    draft.wholeStatement = true;
    return new BlockEdit(statement, other, draft);
  }

  /** It comes before the statement's own CTEs, so that none of them hides a table from it. */
  public void addCte(Sql cte) {
    QuerySyntax whole = Objects.requireNonNull(statement.query().syntax());
    QuerySyntax.With with = whole.with();
    draft.wholeStatement = true;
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

  /** The site is promising only if every such call says so. */
  public void promisingIf(boolean condition) {
    draft.promising &= condition;
  }

  /** A name that the statement does not have, so that nothing can capture it. */
  public String freshName(String stem) {
    String body = statement.text().body().toLowerCase(Locale.ROOT);
    int number = 1;
    while (body.contains("dpsub_" + stem + number)
        || !draft.namesGiven.add("dpsub_" + stem + number)) {
      number++;
    }
    return "dpsub_" + stem + number;
  }

  /** Types whose claims become the site's. */
  public ColumnTypes types() {
    return new ColumnTypes(statement, draft.claims);
  }

  public void relyOn(Claim claim) {
    draft.claims.add(claim);
  }

  /** The columns that a star stands for, which must all be known and have names of their own. */
  public List<ItemColumn> allColumns(FromItem item) {
    Columns columns = item.columns();
    Unsound.unless(
        !columns.open()
            && !columns.names().isEmpty()
            && Set.copyOf(columns.names()).size() == columns.names().size());
    draft.claims.addAll(columns.claimsOfCompleteness());
    return columns.names().stream().map(name -> new ItemColumn(item, name)).toList();
  }

  /** The query is about to be copied, or run once for each of many rows. */
  public void requireRepeatable(BoundQuery query) {
    draft.claims.addAll(Unsound.ifNull(Repeatability.of(statement, query).orElse(null)));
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
    draft.edits.addAll(more);
  }

  private Site site() {
    // The server allows a recursive reference only in certain places.
    Unsound.unless(
        statement.reach(select).stream()
            .flatMap(query -> query.fromItems().stream())
            .noneMatch(this::recursesHere));
    return new Site(
        draft.promising,
        draft.edits,
        draft.claims,
        draft.wholeStatement
            ? Objects.requireNonNull(statement.query().syntax()).span()
            : select.syntax().span());
  }

  private boolean recursesHere(FromItem item) {
    return item.origin() instanceof Origin.Recursion
        && select.syntax().span().contains(item.span());
  }
}
