package io.dpsub.sql;

import io.dpsub.plan.Query.SetOperator;
import io.dpsub.sql.QuerySyntax.Cte;
import io.dpsub.sql.QuerySyntax.Item;
import io.dpsub.sql.QuerySyntax.Select;
import io.dpsub.sql.QuerySyntax.With;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Limits;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Splits a query into its blocks and clauses. What it does not know, it refuses. */
final class QueryParser {
  static final Set<String> QUERY_STARTS = Keywords.words("select with values table");
  private static final Set<String> AFTER_QUERY =
      Keywords.words(") union intersect except order limit offset fetch for");
  private static final Set<String> AFTER_SELECT_LIST =
      Keywords.words("from where group having into ; ) union intersect except order limit");
  private static final Set<String> WRITES = Keywords.words("insert update delete merge");
  private static final Set<String> ROWS = Keywords.words("row rows");
  private static final Set<String> QUANTIFIERS = Keywords.words("all distinct");

  private final TokenCursor tokens;
  private final Mentions mentions;
  private final ExpressionParser expressions;
  private int queries;
  private int relations;

  QueryParser(TokenCursor tokens, Mentions mentions) {
    this.tokens = tokens;
    this.mentions = mentions;
    expressions = new ExpressionParser(tokens, mentions, this);
  }

  /** Tells {@code (SELECT 1) UNION ...} from {@code (SELECT 1) + 1} and {@code (SELECT 1) s}. */
  private boolean startsQuery(int ahead) {
    if (tokens.word(ahead).equals("(")) {
      return AFTER_QUERY.contains(tokens.word(tokens.closer(ahead) + 1)) && startsQuery(ahead + 1);
    }
    return QUERY_STARTS.contains(tokens.word(ahead))
        && (!tokens.word(ahead).equals("values") || tokens.word(ahead + 1).equals("("));
  }

  boolean atSubquery() {
    return tokens.is("(") && startsQuery(1);
  }

  QuerySyntax subquery() {
    return tokens.parenthesized(this::query);
  }

  QuerySyntax query() {
    queries++;
    With with = tokens.is("with") ? with() : null;
    if (WRITES.contains(tokens.word(0))) {
      throw new Refusal(Reason.NOT_A_QUERY);
    }
    QuerySyntax first = arm();
    SetOperator operator = setOperator();
    if (operator != null) {
      List<QuerySyntax> arms = new ArrayList<>(List.of(first));
      do {
        arms.add(arm());
      } while (setOperator() != null);
      first = bare(new QuerySyntax.Compound(operator, arms));
    }
    return withClauses(with, first);
  }

  /** As in the server, clauses outside parentheses join those of the query inside. */
  private QuerySyntax withClauses(@Nullable With with, QuerySyntax inner) {
    if (with != null && inner.with() != null) {
      throw tokens.unexpected();
    }
    List<Expr> orderBy = new ArrayList<>(inner.orderBy());
    orderBy.addAll(expressions.orderBy());
    List<Expr> cuts = new ArrayList<>(inner.cuts());
    Expr limit = inner.limit();
    while (tokens.is("limit") || tokens.is("fetch") || tokens.is("offset")) {
      if (tokens.accept("offset")) {
        Expr offset = expressions.expression();
        tokens.acceptAny(ROWS);
        if (!(offset instanceof Expr.Literal literal && "0".equals(literal.text()))) {
          cuts.add(offset);
        }
      } else if (!tokens.accept("limit", "all")) {
        limit = tokens.accept("limit") ? expressions.expression() : fetchFirst();
        cuts.add(limit);
      }
    }
    if (tokens.is("for") && !tokens.accept("for", "read", "only")) {
      throw new Refusal(Reason.LOCKING_CLAUSE);
    }
    return new QuerySyntax(with == null ? inner.with() : with, inner.body(), orderBy, limit, cuts);
  }

  private Expr fetchFirst() {
    int start = tokens.offset();
    if (!tokens.accept("fetch", "first")) {
      tokens.expect("fetch", "next");
    }
    Expr count =
        ROWS.contains(tokens.word(0))
            ? new Expr.Literal(tokens.since(start), "1")
            : expressions.expression();
    tokens.acceptAny(ROWS);
    if (!tokens.accept("with", "ties")) {
      tokens.expect("only");
    }
    return count;
  }

  private With with() {
    int start = tokens.offset();
    tokens.expect("with");
    boolean recursive = tokens.isName(1) && tokens.accept("recursive");
    return new With(tokens.since(start), recursive, tokens.list(this::cte));
  }

  private Cte cte() {
    String name = tokens.name();
    mentions.ctes.add(name);
    List<String> columns =
        tokens.is("(") ? tokens.parenthesized(() -> tokens.list(tokens::name)) : List.of();
    tokens.expect("as");
    boolean materialized = !tokens.accept("not", "materialized") && tokens.accept("materialized");
    if (WRITES.contains(tokens.word(1))) {
      throw new Refusal(Reason.MODIFIES_DATA);
    }
    return new Cte(name, columns, materialized, subquery());
  }

  private @Nullable SetOperator setOperator() {
    if (tokens.accept("union", "all")) {
      return SetOperator.UNION_ALL;
    }
    if (!tokens.is("union") && !tokens.is("intersect") && !tokens.is("except")) {
      return null;
    }
    SetOperator operator = SetOperator.valueOf(tokens.take().toUpperCase(Locale.ROOT));
    tokens.acceptAny(QUANTIFIERS);
    return operator;
  }

  private QuerySyntax arm() {
    if (tokens.is("(")) {
      return subquery();
    }
    if (tokens.accept("values")) {
      return bare(new QuerySyntax.Values(tokens.list(expressions::parenthesizedList)));
    }
    return bare(select());
  }

  private Select select() {
    tokens.expect("select");
    boolean distinct = !tokens.accept("all") && tokens.accept("distinct");
    List<Expr> distinctOn =
        distinct && tokens.accept("on") ? expressions.parenthesizedList() : List.of();
    boolean empty = tokens.atEnd() || AFTER_SELECT_LIST.contains(tokens.word(0));
    List<Item> items = empty ? List.of() : tokens.list(this::item);
    if (tokens.is("into")) {
      throw new Refusal(Reason.SELECT_INTO);
    }
    int start = tokens.offset();
    int queriesBefore = queries;
    FromParser fromParser = new FromParser(tokens, mentions, this, expressions);
    List<FromSyntax> from = tokens.accept("from") ? fromParser.items() : List.of();
    Expr where = tokens.accept("where") ? expressions.expression() : null;
    Span fromAndWhere = tokens.since(start);
    countRelations(fromParser.relations(), queries - queriesBefore);
    List<Expr> groupBy = null;
    if (tokens.accept("group", "by")) {
      tokens.acceptAny(QUANTIFIERS);
      groupBy = groupingKeys();
    }
    List<Expr> others = new ArrayList<>();
    if (tokens.accept("having")) {
      others.add(expressions.expression());
    }
    if (tokens.accept("window")) {
      tokens.list(expressions::windowDefinition).forEach(others::addAll);
    }
    return new Select(distinct, distinctOn, items, from, where, fromAndWhere, groupBy, others);
  }

  private void countRelations(int inFrom, int subqueries) {
    relations += inFrom;
    if (relations > Limits.STATEMENT_RELATIONS) {
      throw new Refusal(Reason.TOO_MANY_TABLES);
    }
    mentions.widestBlock = Math.max(mentions.widestBlock, inFrom + subqueries);
  }

  private Item item() {
    int start = tokens.offset();
    if (tokens.accept("*")) {
      return new Item(new Expr.Name(tokens.since(start), List.of(), true), null);
    }
    Expr value = expressions.expression();
    return new Item(value, tokens.accept("as") || tokens.isName(0) ? tokens.label() : null);
  }

  /** The keys of GROUP BY, with grouping sets flattened. */
  private List<Expr> groupingKeys() {
    List<Expr> keys = new ArrayList<>();
    do {
      boolean rollup = (tokens.is("rollup") || tokens.is("cube")) && tokens.word(1).equals("(");
      if (tokens.accept("grouping", "sets") || (rollup && tokens.accept(tokens.word(0)))) {
        keys.addAll(tokens.parenthesized(this::groupingKeys));
      } else if (tokens.word(1).equals(")") && tokens.accept("(", ")")) {
        keys.add(new Expr.Literal(tokens.since(tokens.offset()), null));
      } else {
        Expr key = expressions.expression();
        keys.addAll(key.is(Expr.Form.ROW) ? key.arguments() : List.of(key));
      }
    } while (tokens.accept(","));
    return keys;
  }

  private static QuerySyntax bare(QuerySyntax.Body body) {
    return new QuerySyntax(null, body, List.of(), null, List.of());
  }
}
