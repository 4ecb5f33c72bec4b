package io.dpsub.sql.syntax;

import io.dpsub.plan.Query.SetOperator;
import io.dpsub.sql.syntax.QuerySyntax.Cte;
import io.dpsub.sql.syntax.QuerySyntax.Evaluation;
import io.dpsub.sql.syntax.QuerySyntax.Item;
import io.dpsub.sql.syntax.QuerySyntax.Limit;
import io.dpsub.sql.syntax.QuerySyntax.Offset;
import io.dpsub.sql.syntax.QuerySyntax.Select;
import io.dpsub.sql.syntax.QuerySyntax.SortKey;
import io.dpsub.sql.syntax.QuerySyntax.With;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Limits;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.TokenCursor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    int start = tokens.offset();
    With with = tokens.is("with") ? with() : null;
    if (WRITES.contains(tokens.word(0))) {
      throw new Refusal(Reason.NOT_A_QUERY);
    }
    int bodyStart = tokens.offset();
    QuerySyntax first = arm();
    boolean countsRows = atAll();
    boolean comparesRows = atComparingOperator();
    SetOperator operator = setOperator();
    if (operator != null) {
      List<QuerySyntax> arms = new ArrayList<>(List.of(first));
      do {
        arms.add(arm());
        countsRows |= atAll();
        comparesRows |= atComparingOperator();
      } while (setOperator() != null);
      first = bare(bodyStart, new QuerySyntax.Compound(operator, countsRows, comparesRows, arms));
    }
    return withClauses(start, with, first);
  }

  private boolean atComparingOperator() {
    return tokens.is("union") ? !atAll() : tokens.is("intersect") || tokens.is("except");
  }

  private QuerySyntax withClauses(int start, @Nullable With with, QuerySyntax inner) {
    if ((with != null && inner.with() != null)
        || (tokens.is("order") && !inner.orderBy().isEmpty())) {
      throw tokens.unexpected();
    }
    List<SortKey> orderBy = tokens.is("order") ? expressions.orderBy() : inner.orderBy();
    Limit limit = inner.limit();
    Offset offset = inner.offset();
    while (tokens.is("limit") || tokens.is("fetch") || tokens.is("offset")) {
      if (tokens.is("offset") && offset == null) {
        offset = offset();
      } else if (!tokens.is("offset") && limit == null) {
        limit = limit();
      } else {
        throw tokens.unexpected();
      }
    }
    if (tokens.is("for") && !tokens.accept("for", "read", "only")) {
      throw new Refusal(Reason.LOCKING_CLAUSE);
    }
    return new QuerySyntax(
        tokens.since(start),
        with == null ? inner.with() : with,
        inner.body(),
        orderBy,
        limit,
        offset);
  }

  private Offset offset() {
    int start = tokens.offset();
    tokens.expect("offset");
    Expr count = expressions.expression();
    tokens.acceptAny(ROWS);
    return new Offset(tokens.since(start), count);
  }

  private Limit limit() {
    int start = tokens.offset();
    if (tokens.accept("limit")) {
      Expr count = tokens.accept("all") ? null : expressions.expression();
      return new Limit(tokens.since(start), count, false);
    }
    if (!tokens.accept("fetch", "first")) {
      tokens.expect("fetch", "next");
    }
    Expr count =
        ROWS.contains(tokens.word(0))
            ? new Expr.Literal(tokens.since(start), "1")
            : expressions.expression();
    boolean rows = tokens.acceptAny(ROWS);
    boolean withTies = tokens.accept("with", "ties");
    if (!rows || !(withTies || tokens.accept("only"))) {
      throw tokens.unexpected();
    }
    return new Limit(tokens.since(start), count, withTies);
  }

  private With with() {
    int start = tokens.offset();
    tokens.expect("with");
    boolean recursive = tokens.isName(1) && tokens.accept("recursive");
    return new With(tokens.since(start), recursive, tokens.list(this::cte));
  }

  private Cte cte() {
    int nameStart = tokens.offset();
    String name = tokens.name();
    Span nameSpan = tokens.since(nameStart);
    mentions.ctes.add(name);
    List<String> columns =
        tokens.is("(") ? tokens.parenthesized(() -> tokens.list(tokens::name)) : List.of();
    int start = tokens.offset();
    tokens.expect("as");
    Span as = tokens.since(start);
    Evaluation evaluation =
        tokens.accept("not", "materialized")
            ? Evaluation.INLINED
            : tokens.accept("materialized") ? Evaluation.MATERIALIZED : Evaluation.UNSAID;
    if (WRITES.contains(tokens.word(1))) {
      throw new Refusal(Reason.MODIFIES_DATA);
    }
    return new Cte(name, nameSpan, columns, as, evaluation, subquery());
  }

  private boolean atAll() {
    return tokens.word(1).equals("all") && !tokens.is("limit");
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
    int start = tokens.offset();
    if (tokens.accept("values")) {
      return bare(start, new QuerySyntax.Values(tokens.list(expressions::parenthesizedList)));
    }
    return bare(start, select());
  }

  private Select select() {
    int selectStart = tokens.offset();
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

    FromParser fromParser = new FromParser(tokens, mentions, this, expressions);
    List<FromSyntax> from = tokens.accept("from") ? fromParser.items() : List.of();
    Expr where = tokens.accept("where") ? expressions.expression() : null;
    Span fromAndWhere = tokens.since(start);
    relations += fromParser.relations();
    if (relations > Limits.STATEMENT_RELATIONS) {
      throw new Refusal(Reason.TOO_MANY_TABLES);
    }
    List<Expr> groupBy = null;
    boolean groupingSets = false;
    if (tokens.accept("group", "by")) {
      tokens.acceptAny(QUANTIFIERS);
      groupBy = new ArrayList<>();
      groupingSets = addGroupingKeys(groupBy);
    }
    Expr having = tokens.accept("having") ? expressions.expression() : null;
    Map<String, Expr.Window> windows = new LinkedHashMap<>();
    if (tokens.accept("window")) {
      tokens
          .list(expressions::windowDefinition)
          .forEach(named -> windows.put(named.getKey(), named.getValue()));
    }
    return new Select(
        tokens.since(selectStart),
        distinct,
        distinctOn,
        items,
        from,
        where,
        fromAndWhere,
        groupBy,
        groupingSets,
        having,
        windows);
  }

  private Item item() {
    int start = tokens.offset();
    if (tokens.accept("*")) {
      return new Item(
          tokens.since(start), new Expr.Name(tokens.since(start), List.of(), true), null);
    }
    Expr value = expressions.expression();
    String alias = tokens.accept("as") || tokens.isName(0) ? tokens.label() : null;
    return new Item(tokens.since(start), value, alias);
  }

  /** Returns whether there were grouping sets, whose keys are added like any others. */
  private boolean addGroupingKeys(List<Expr> keys) {
    boolean sets = false;
    do {
      int start = tokens.offset();
      boolean rollup = (tokens.is("rollup") || tokens.is("cube")) && tokens.word(1).equals("(");
      if (tokens.accept("grouping", "sets") || (rollup && tokens.accept(tokens.word(0)))) {
        tokens.parenthesized(() -> addGroupingKeys(keys));
        sets = true;
      } else if (tokens.word(1).equals(")") && tokens.accept("(", ")")) {
        keys.add(new Expr.Literal(tokens.since(start), null));
        sets = true;
      } else {
        Expr key = expressions.expression();
        addFields(key, keys);
      }
    } while (tokens.accept(","));
    return sets;
  }

  /** The server takes a list in parentheses for its members, but ROW for one value. */
  private static void addFields(Expr key, List<Expr> keys) {
    if (key.is(Expr.Form.ROW) && ((Expr.Apply) key).name().isEmpty()) {
      key.arguments().forEach(field -> addFields(field, keys));
    } else {
      keys.add(key);
    }
  }

  private QuerySyntax bare(int start, QuerySyntax.Body body) {
    return new QuerySyntax(tokens.since(start), null, body, List.of(), null, null);
  }
}
