package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.Outline;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.stats.Routine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds what would show the order in which a plan happens to yield its rows. */
public final class RowOrder {
  /** Any other aggregate, a user's too, is taken to depend on the order of its input. */
  private static final Set<String> PICKING =
      Keywords.words(
          "count min max bool_and bool_or every bit_and bit_or bit_xor range_agg range_intersect_agg");

  /** Over floats, the last digits of these do depend on it. */
  private static final Set<String> SUMMING =
      Keywords.words(
          """
          sum avg stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop covar_samp
          regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy
          """);

  private static final Set<String> RANKS = Keywords.words("rank dense_rank percent_rank cume_dist");

  private RowOrder() {}

  static boolean isOrderless(String aggregate, CatalogFacts catalog) {
    return (PICKING.contains(aggregate) || SUMMING.contains(aggregate))
        && catalog.isStandard(aggregate);
  }

  static boolean sums(String function) {
    return SUMMING.contains(function);
  }

  /** Whether the statement may add values up. */
  public static boolean sums(CatalogFacts catalog) {
    return catalog.routines().keySet().stream().anyMatch(SUMMING::contains);
  }

  /** Refuses what shows the order without an ORDER BY of its own. {@link Cuts} judges the cuts. */
  public static void requireHidden(BoundStatement statement) {
    requireHidden(statement.catalog());
    for (BoundQuery query : statement.queries()) {
      for (Expr.Apply call : calls(query)) {
        if (isUnsorted(call, query, statement) && sortedInput(call, query, statement) == null) {
          throw shownBy(call.name());
        }
      }
      QuerySyntax syntax = query.syntax();
      if (syntax != null
          && syntax.orderBy().isEmpty()
          && !yieldsOneRow(query)
          && query.place().use() != Expr.Use.EXISTS) {
        if (query instanceof BoundSelect select
            && !select.distinctOn().isEmpty()
            && TieProof.forDistinctOn(new Notations(statement), select).isEmpty()) {
          throw shownBy("DISTINCT ON");
        }
        if (query.place().use() == Expr.Use.ARRAY) {
          throw shownBy("ARRAY(SELECT)");
        }
      }
    }
  }

  /** Of a text that is known only in outline, no ORDER BY can be relied on. */
  public static void requireHidden(CatalogFacts catalog) {
    for (Outline outline : catalog.outlines()) {
      String shown = outline.showsOrder();
      for (String name : outline.mentions().functions()) {
        Routine routine = catalog.function(name);
        shown =
            routine != null && routine.aggregate() && !isOrderless(name, catalog) ? name : shown;
      }
      if (shown != null) {
        throw new Refusal(Reason.SHOWS_ROW_ORDER, shown + " in syntax that is not understood");
      }
    }
  }

  /** Whether something in this query, its cut aside, would choose among rows if they tied. */
  static boolean choosesAmongTies(BoundQuery query, CatalogFacts catalog) {
    return (query instanceof BoundSelect select && !select.distinctOn().isEmpty())
        || query.place().use() == Expr.Use.ARRAY
        || calls(query).stream().anyMatch(call -> dependsOnOrder(call, query, catalog));
  }

  /** In a subquery, an aggregate of outer columns alone belongs to the outer query. */
  static boolean yieldsOneRow(BoundQuery query) {
    return query instanceof BoundSelect select
        && select.aggregates()
        && select.groupBy() == null
        && !select.place().correlated();
  }

  static List<Expr.Apply> calls(BoundQuery query) {
    List<Expr.Apply> calls = new ArrayList<>();
    for (Expr node : query.nodes()) {
      if (node instanceof Expr.Apply call && call.call() != null) {
        calls.add(call);
      }
    }
    return calls;
  }

  /** The window of a call and those that it builds on; none for a call without OVER. */
  static List<Expr.Window> windows(Expr.Apply call, BoundQuery query) {
    List<Expr.Window> chain = new ArrayList<>();
    Map<String, Expr.Window> named =
        new HashMap<>(query instanceof BoundSelect select ? select.select().windows() : Map.of());
    Expr.Window window = Objects.requireNonNull(call.call()).window();
    while (window != null) {
      chain.add(window);
      window = named.remove(window.base());
    }
    return chain;
  }

  static boolean dependsOnOrder(Expr.Apply call, BoundQuery query, CatalogFacts catalog) {
    boolean orderless = isOrderless(call.name(), catalog);
    if (!call.is(Expr.Form.WINDOW_CALL)) {
      return catalog.isAggregate(call) && !orderless;
    }
    return !(RANKS.contains(call.name()) && catalog.isStandard(call.name()))
        && (!orderless || windows(call, query).stream().anyMatch(Expr.Window::countsRows));
  }

  /** DISTINCT sorts an aggregate's input too. */
  private static boolean isUnsorted(Expr.Apply call, BoundQuery query, BoundStatement statement) {
    return dependsOnOrder(call, query, statement.catalog())
        && !sorts(call)
        && windows(call, query).stream().allMatch(window -> window.orderBy().isEmpty());
  }

  private static boolean sorts(Expr.Apply call) {
    return Objects.requireNonNull(call.call()).sorted() || call.call().distinct();
  }

  /**
   * The sorted query whose rows an aggregate gets in their order, in every plan; or null. Nothing
   * may come between them: no join, no grouping, and no other aggregate's sort.
   */
  static @Nullable BoundQuery sortedInput(
      Expr.Apply call, BoundQuery query, BoundStatement statement) {
    if (!(query instanceof BoundSelect select) || select.fromItems().size() != 1) {
      return null;
    }
    BoundQuery input = select.fromItems().get(0).query();
    return input != null
            && input.syntax() != null
            && !input.syntax().orderBy().isEmpty()
            && !call.is(Expr.Form.WINDOW_CALL)
            && select.groupBy() == null
            && select.where().stream().allMatch(term -> term.subqueries().isEmpty())
            && statement.aggregates(select).stream().noneMatch(RowOrder::sorts)
            && select.place().editable()
            && !statement.mayHaveOuterAggregates()
        ? input
        : null;
  }

  /** False if a rule has come between a sorted query and the aggregate or caller that gets it. */
  public static boolean keepsSortedInputs(BoundStatement before, BoundStatement after) {
    return (!hasUnsortedCall(before, true) || !hasUnsortedCall(after, false))
        && (!isSorted(before, before.query()) || isSorted(after, after.query()));
  }

  /** Whether it sorts, or in every plan only passes on the rows of a query that does. */
  private static boolean isSorted(BoundStatement statement, @Nullable BoundQuery query) {
    QuerySyntax syntax = query == null ? null : query.syntax();
    return (syntax != null && !syntax.orderBy().isEmpty())
        || (query instanceof BoundSelect select
            && select.fromItems().size() == 1
            && !select.grouped()
            && !select.select().distinct()
            && select.where().stream().noneMatch(term -> becomesJoin(statement, term.expression()))
            && isSorted(statement, select.fromItems().get(0).query()));
  }

  /** Whether every version of the server makes a semi or anti join of this conjunct. */
  private static boolean becomesJoin(BoundStatement statement, Expr conjunct) {
    boolean negated = conjunct.is(Expr.Form.NOT);
    return (negated ? conjunct.arguments().get(0) : conjunct) instanceof Expr.Subquery test
        && (statement.body(test).place().correlated()
            ? test.use() == Expr.Use.EXISTS
            : test.use() == Expr.Use.IN && !negated);
  }

  private static boolean hasUnsortedCall(BoundStatement statement, boolean withSortedInput) {
    return statement.queries().stream()
        .anyMatch(
            query ->
                calls(query).stream()
                    .anyMatch(
                        call ->
                            isUnsorted(call, query, statement)
                                && (sortedInput(call, query, statement) != null)
                                    == withSortedInput));
  }

  static Refusal shownBy(String what) {
    return new Refusal(Reason.SHOWS_ROW_ORDER, what + " without ORDER BY");
  }
}
