package io.dpsub.it.fuzz;

import static io.dpsub.it.fuzz.Fragment.Kind.CONDITION;
import static io.dpsub.it.fuzz.Fragment.Kind.FROM;
import static io.dpsub.it.fuzz.Fragment.Kind.LIST;
import static io.dpsub.it.fuzz.Fragment.Kind.OPTIONAL;
import static io.dpsub.it.fuzz.Fragment.Kind.QUERY;
import static io.dpsub.it.fuzz.Fragment.Kind.TEXT;
import static io.dpsub.it.fuzz.Fragment.Kind.VALUE;
import static io.dpsub.it.fuzz.Fragment.NOTHING;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes one random statement. Its answer is the same in every plan, unless a tie crosses the edge
 * of a page, which a form must notice. Any other LIMIT comes after an ORDER BY on all columns, and
 * only whole numbers are grouped or summed.
 */
final class Queries {
  /** Nesting stops near so many relations. Most faults need few, and small queries are cheap. */
  private static final int SMALL = 5;

  private static final int LARGE = 11;
  private static final int PERCENT_LARGE = 20;

  private static final List<String> SET_OPERATORS =
      List.of("UNION ALL", "UNION ALL", "UNION", "EXCEPT", "EXCEPT ALL", "INTERSECT");

  private static final List<String> UNUSUAL_EXISTS =
      List.of(
          "@(EXISTS ((SELECT @ @)))",
          "NOT @EXISTS (SELECT @ @)",
          "@EXISTS (SELECT @ @) IS NOT TRUE",
          "@EXISTS (SELECT @ @ LIMIT 1)",
          "@EXISTS (SELECT @ @ LIMIT 0)",
          "@EXISTS (WITH unused AS (SELECT 1) SELECT @ @)");

  /** The FROM and WHERE clauses of a block, and the names that its select list can use. */
  record Body(Fragment sql, Scope scope) {}

  final Dice dice;
  final Expressions expressions;
  private final World world;
  private final List<Named> ctes = new ArrayList<>();
  private int budget;

  Queries(Dice dice, World world, Expressions expressions) {
    this.dice = dice;
    this.world = world;
    this.expressions = expressions;
  }

  Fragment statement() {
    boolean large = dice.percent(PERCENT_LARGE);
    int relations = large && dice.percent(10) ? dice.between(7, 9) : dice.between(3, large ? 6 : 4);
    budget = (large ? LARGE : SMALL) - relations;
    Fragment with = dice.percent(12) ? with() : NOTHING;
    if (dice.percent(30)) {
      Body body = body(relations, Scope.EMPTY);
      return QUERY.of("@SELECT @ @", with, stars(body.scope()), body.sql());
    }
    List<String> columns = IntStream.range(0, dice.between(2, 6)).mapToObj(i -> "").toList();
    return QUERY.of("@@", with, query(relations, Scope.EMPTY, columns));
  }

  /** A subquery with these columns, which may refer to the enclosing scope. */
  Fragment nested(Scope outer, List<String> columns) {
    if (!canNest() || dice.percent(96)) {
      return query(nestedSize(), outer, columns);
    }
    int visible = ctes.size();
    Fragment query = QUERY.of("@@", with(), query(nestedSize(), outer, columns));
    ctes.subList(visible, ctes.size()).clear();
    return query;
  }

  /** Any predicate on the scope's columns. */
  Fragment condition(Scope scope) {
    int choice = dice.between(0, 9);
    if (choice < 3 && canNest()) {
      return subqueryCondition(scope);
    }
    if (choice < 5) {
      List<Scope.Field> outer = scope.outerFields();
      return expressions.link(scope.fields(), outer.isEmpty() ? scope.fields() : outer, scope);
    }
    return expressions.filter(scope.fields(), scope);
  }

  Body nestedBody(Scope outer) {
    return body(nestedSize(), outer);
  }

  /** The prefix that qualifies a table's name, which a CTE's cannot take. */
  String schemaOf(Named table) {
    return ctes.contains(table) ? "" : world.schema() + ".";
  }

  boolean canNest() {
    return budget > 0;
  }

  Named anyTable() {
    return !ctes.isEmpty() && dice.percent(30) ? dice.pick(ctes) : world.anyTable();
  }

  /** Names for a subquery's columns, some of which tables have too. */
  List<String> columnNames() {
    return List.of(dice.pick("k", "k", "u"), dice.pick("j", "v", "w", "c1"));
  }

  private int nestedSize() {
    int size = dice.pick(List.of(1, 1, 1, 2, 2, 3, 3, 4));
    size = Math.max(1, Math.min(size, budget));
    budget -= size;
    return size;
  }

  private Fragment with() {
    List<Fragment> definitions = new ArrayList<>();
    boolean recursive = dice.percent(10);
    if (recursive) {
      definitions.add(TEXT.of("steps (k) AS (SELECT 0 UNION SELECT k + 1 FROM steps WHERE k < 2)"));
      ctes.add(new Named("steps", List.of("k")));
    }
    do {
      // A CTE may hide a table. It then has that table's columns, but for the text.
      Named hidden = world.anyTable();
      boolean hides =
          !recursive
              && ctes.isEmpty()
              && !hidden.columns().contains(Named.TEXT_COLUMN)
              && dice.percent(30);
      Named cte =
          hides
              ? new Named(hidden.name(), dice.shuffled(hidden.columns()))
              : new Named("cte" + ctes.size(), columnNames());
      String materialized = dice.pick("", "", "", "MATERIALIZED ", "NOT MATERIALIZED ");
      Fragment query = nested(Scope.EMPTY, cte.columns());
      definitions.add(TEXT.of("@ AS @(@)", cte.name(), materialized, query));
      ctes.add(cte);
    } while (canNest() && dice.percent(25));
    return OPTIONAL.of("WITH @@ ", recursive ? "RECURSIVE " : "", LIST.join(", ", definitions));
  }

  private Fragment query(int relations, Scope outer, List<String> columns) {
    Fragment query = select(relations, outer, columns);
    if (canNest() && dice.percent(8)) {
      Fragment other = select(nestedSize(), outer, columns);
      query = QUERY.of(dice.pick("@ @ @", "(@) @ (@)"), query, dice.pick(SET_OPERATORS), other);
    }
    if (outer.equals(Scope.EMPTY) && dice.percent(12)) {
      return page(query, columns.size());
    }
    return dice.percent(12) ? sorted(query, columns.size()) : query;
  }

  private Fragment page(Fragment query, int columns) {
    String keys =
        IntStream.rangeClosed(1, columns)
            .filter(column -> column == 1 || dice.percent(60))
            .mapToObj(column -> column + dice.pick("", " DESC", " NULLS FIRST"))
            .collect(Collectors.joining(", "));
    String cut =
        dice.pick(
            " LIMIT @ OFFSET @",
            " LIMIT @ + 9 OFFSET @",
            " LIMIT 50 + @ OFFSET 0 * @",
            " OFFSET @ + @",
            " OFFSET @ FETCH FIRST (@) ROWS ONLY");
    return QUERY.of(
        "@ ORDER BY @" + cut, query, keys, expressions.constant(), expressions.constant());
  }

  private Fragment sorted(Fragment query, int columns) {
    String keys =
        IntStream.rangeClosed(1, columns)
            .mapToObj(column -> column + dice.pick("", "", " DESC", " NULLS FIRST"))
            .collect(Collectors.joining(", "));
    Fragment limit =
        dice.percent(40)
            ? NOTHING
            : OPTIONAL.of(
                dice.pick(" LIMIT @ + 2 OFFSET @", " OFFSET @ FETCH FIRST (@ + 2) ROWS ONLY"),
                expressions.constant(),
                expressions.constant());
    return QUERY.of("@ ORDER BY @@", query, keys, limit);
  }

  private Fragment select(int relations, Scope outer, List<String> columns) {
    Body body = body(relations, outer);
    boolean grouped = dice.percent(12);
    List<Fragment> list = new ArrayList<>();
    for (String name : columns) {
      Fragment value =
          grouped && !list.isEmpty() ? aggregate(body.scope()) : output(body.scope(), grouped);
      list.add(name.isEmpty() ? value : TEXT.of("@ AS @", value, name));
    }
    Fragment having =
        dice.percent(25) ? OPTIONAL.of(" HAVING count(*) > @", expressions.constant()) : NOTHING;
    return QUERY.of(
        "SELECT @@ @@",
        OPTIONAL.of(dice.percent(8) ? "DISTINCT " : ""),
        LIST.join(", ", list),
        body.sql(),
        grouped
            ? TEXT.of(dice.percent(85) ? " GROUP BY 1@" : " GROUP BY ROLLUP (1)@", having)
            : NOTHING);
  }

  private Fragment output(Scope scope, boolean grouped) {
    int choice = dice.between(0, 39);
    if (choice == 0 && canNest()) {
      return scalar(scope);
    }
    Fragment value = expressions.value(scope.fields(), scope);
    if (choice == 1 && !grouped) {
      return VALUE.of(
          dice.pick("rank() OVER (ORDER BY @)", "count(*) OVER (PARTITION BY @)"), value);
    }
    return choice == 2 ? expressions.constant() : value;
  }

  private Fragment stars(Scope scope) {
    List<Fragment> list = new ArrayList<>();
    do {
      int choice = scope.fields().isEmpty() ? 0 : dice.between(0, 5);
      String alias = choice < 4 ? "" : dice.pick(scope.fields()).alias() + ".";
      list.add(choice == 3 ? output(scope, false) : VALUE.of(alias + "*"));
    } while (dice.percent(30));
    return LIST.join(", ", list);
  }

  private Fragment aggregate(Scope scope) {
    String function =
        dice.pick("count(*)", "count(@)", "sum(@)", "min(@)", "max(@)", "count(DISTINCT @)");
    return function.contains("@")
        ? TEXT.of(function, expressions.value(scope.fields(), scope))
        : TEXT.of(function);
  }

  private Fragment scalar(Scope outer) {
    Body body = nestedBody(outer);
    return VALUE.of("(SELECT @ @)", aggregate(body.scope()), body.sql());
  }

  private Fragment subqueryCondition(Scope scope) {
    int choice = dice.between(0, 11);
    if (choice < 6) {
      return CONDITION.of(
          dice.pick(dice.percent(75) ? List.of("@EXISTS (SELECT @ @)") : UNUSUAL_EXISTS),
          choice < 3 ? "" : "NOT ",
          dice.pick("1", "1", "1", "*", "*", "", "", "count(*)"),
          nestedBody(scope).sql());
    }
    Fragment value = expressions.value(scope.fields(), scope);
    Scope reach = dice.percent(30) ? scope : Scope.EMPTY;
    return switch (choice) {
      case 6 -> CONDITION.of("@ <= @", value, scalar(scope));
      case 7 ->
          CONDITION.of(
              "(@ OR @)", expressions.filter(scope.fields(), scope), subqueryCondition(scope));
      case 8 ->
          CONDITION.of(
              "(@, @) @IN (@)",
              value,
              expressions.value(scope.fields(), scope),
              dice.pick("", "", "NOT "),
              nested(reach, List.of("", "")));
      default ->
          CONDITION.of(
              dice.percent(90) ? "@ @ (@)" : "NOT (@ @ ((@)))",
              value,
              dice.pick("IN", "IN", "IN", "IN", "= ANY", "NOT IN", ">= ALL", "<= SOME"),
              nested(reach, List.of("")));
    };
  }

  private Body body(int relations, Scope outer) {
    List<FromClause.Item> items = new FromClause(this, outer).items(relations);
    Scope scope =
        items.stream().map(FromClause.Item::scope).reduce(Scope::plus).orElseThrow().inside(outer);
    List<Fragment> conjuncts = new ArrayList<>();
    List<FromClause.Item> linked = dice.shuffled(items);
    for (int i = 1; i < linked.size(); i++) {
      Scope partner = linked.get(dice.between(0, i - 1)).scope();
      if (dice.percent(93)) {
        conjuncts.add(expressions.link(linked.get(i).scope().fields(), partner.fields(), scope));
      }
    }
    if (!scope.outerFields().isEmpty() && dice.percent(85)) {
      conjuncts.add(expressions.link(scope.fields(), scope.outerFields(), scope));
    }
    while (canNest() && dice.percent(22)) {
      conjuncts.add(subqueryCondition(scope));
    }
    while (dice.percent(30)) {
      conjuncts.add(condition(scope));
    }
    Fragment from = FROM.join(", ", items.stream().map(FromClause.Item::sql).toList());
    Fragment where = CONDITION.join(dice.percent(2) ? " OR " : " AND ", dice.shuffled(conjuncts));
    return new Body(
        TEXT.of("FROM @@", from, conjuncts.isEmpty() ? NOTHING : OPTIONAL.of(" WHERE @", where)),
        scope);
  }
}
