package io.dpsub.sql.syntax;

import io.dpsub.sql.syntax.Expr.Apply;
import io.dpsub.sql.syntax.Expr.Form;
import io.dpsub.sql.syntax.Expr.Window;
import io.dpsub.sql.syntax.QuerySyntax.SortKey;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads calls of functions, aggregates and window functions, and syntax that looks like one. */
final class CallParser {
  private static final Set<String> ARGUMENT_SEPARATORS =
      Keywords.words(", from for in placing similar escape");
  private static final Map<String, String> TRIMS =
      Map.of("both", "btrim", "leading", "ltrim", "trailing", "rtrim");
  private static final Set<String> FRAME_UNITS = Keywords.words("rows range groups");
  private static final Set<String> FRAME_DIRECTIONS = Keywords.words("preceding following");

  /**
   * The JDBC escape functions that pgjdbc turns into stable built-in ones over the same arguments.
   */
  private static final Set<String> ESCAPED =
      Keywords.words(
          """
          abs ceiling char concat curdate curtime dayofmonth dayofweek dayofyear floor hour ifnull
          lcase left length locate ltrim minute mod month now power quarter replace right round
          rtrim second sign sqrt substring truncate ucase week year
          """);

  private final TokenCursor tokens;
  private final Mentions mentions;
  private final ExpressionParser expressions;

  CallParser(TokenCursor tokens, Mentions mentions, ExpressionParser expressions) {
    this.tokens = tokens;
    this.mentions = mentions;
    this.expressions = expressions;
  }

  /** Reads from a lone name that an opening parenthesis follows. */
  Expr unqualified(int start) {
    String word = tokens.word(0);
    boolean callable =
        tokens.isName(0) || tokens.is("cast") || tokens.is("left") || tokens.is("right");
    if (!callable) {
      throw tokens.unexpected();
    }
    String written = tokens.label();
    String name = word.equals("trim") ? TRIMS.getOrDefault(tokens.word(1), "btrim") : written;
    return switch (word) {
      case "cast" -> cast(start);
      case "row" -> syntax(start, Form.ROW, name, plainArguments());
      case "coalesce", "nullif", "greatest", "least", "grouping" ->
          syntax(start, Form.SAFE_SYNTAX, name, plainArguments());
      case "extract", "substring", "position", "overlay", "trim" ->
          syntax(start, Form.SYNTAX, name, tokens.parenthesized(() -> keywordArguments(word)));
      default -> function(start, name);
    };
  }

  /** Reads from the opening parenthesis after a function's name. */
  Expr function(int start, String name) {
    List<Expr> arguments = new ArrayList<>();
    tokens.expect("(");
    boolean distinct = false;
    if (!tokens.accept("*") && !tokens.is(")")) {
      distinct = !tokens.accept("all") && tokens.accept("distinct");
      arguments.addAll(tokens.list(this::argument));
    }
    mentions.signatures.add(Mentions.signature(name, arguments.size()));
    mentions.call(
        name,
        !arguments.isEmpty() && arguments.get(0).uncast() instanceof Expr.Literal first
            ? first.text()
            : null);
    List<SortKey> orderBy = expressions.orderBy();
    tokens.expect(")");
    if (orderBy.isEmpty() && tokens.accept("within", "group")) {
      orderBy = tokens.parenthesized(expressions::orderBy);
    }
    orderBy.forEach(key -> arguments.add(key.value()));
    boolean filtered = tokens.accept("filter", "(", "where");
    if (filtered) {
      arguments.add(expressions.expression());
      tokens.expect(")");
    }
    Window window = null;
    if (tokens.accept("over")) {
      window =
          tokens.is("(")
              ? window()
              : new Window(tokens.name(), List.of(), List.of(), false, List.of());
      arguments.addAll(window.expressions());
    }
    return new Apply(
        tokens.since(start), name, arguments, new Expr.Call(distinct, orderBy, filtered, window));
  }

  List<Expr> escapedArguments() {
    if (!tokens.acceptAny(ESCAPED)) {
      throw tokens.unexpected();
    }
    return plainArguments();
  }

  /** Reads one entry of a WINDOW clause. */
  Map.Entry<String, Window> windowDefinition() {
    String name = tokens.name();
    tokens.expect("as");
    return Map.entry(name, window());
  }

  private Window window() {
    tokens.expect("(");
    boolean based =
        tokens.isName(0) && !tokens.is("partition") && !FRAME_UNITS.contains(tokens.word(0));
    String base = based ? tokens.name() : null;
    List<Expr> partitionBy =
        tokens.accept("partition", "by") ? tokens.list(expressions::expression) : List.of();
    List<SortKey> orderBy = expressions.orderBy();
    boolean countsRows = tokens.is("rows");
    List<Expr> bounds = new ArrayList<>();
    if (tokens.acceptAny(FRAME_UNITS)) {
      tokens.accept("between");
      do {
        frameBound(bounds);
      } while (tokens.accept("and"));
      if (tokens.accept("exclude")
          && !tokens.accept("current", "row")
          && !tokens.accept("no", "others")) {
        tokens.take();
      }
    }
    tokens.expect(")");
    return new Window(base, partitionBy, orderBy, countsRows, bounds);
  }

  private void frameBound(List<Expr> keys) {
    if (!tokens.accept("current", "row")) {
      if (!tokens.accept("unbounded")) {
        keys.add(expressions.expression());
      }
      tokens.acceptAny(FRAME_DIRECTIONS);
    }
  }

  private Expr argument() {
    tokens.accept("variadic");
    if (tokens.word(1).equals("=>") || tokens.word(1).equals(":=")) {
      tokens.label();
      tokens.take();
    }
    return expressions.expression();
  }

  private Expr cast(int start) {
    tokens.expect("(");
    Expr value = expressions.expression();
    tokens.expect("as");
    String type = mentions.cast(TypeNames.read(tokens));
    tokens.expect(")");
    return syntax(start, Form.CAST, type, List.of(value));
  }

  private List<Expr> plainArguments() {
    return tokens.accept("(", ")") ? List.of() : expressions.parenthesizedList();
  }

  /** The arguments of SQL's own functions, which keywords separate: {@code trim(BOTH x FROM y)}. */
  private List<Expr> keywordArguments(String function) {
    if (function.equals("extract")) {
      tokens.take();
    }
    tokens.acceptAny(TRIMS.keySet());
    tokens.accept("from");
    List<Expr> arguments = new ArrayList<>();
    do {
      arguments.add(
          function.equals("position") ? expressions.arithmetic() : expressions.expression());
    } while (tokens.acceptAny(ARGUMENT_SEPARATORS));
    return arguments;
  }

  private Expr syntax(int start, Form form, String name, List<Expr> arguments) {
    return new Apply(tokens.since(start), form, name, arguments);
  }
}
