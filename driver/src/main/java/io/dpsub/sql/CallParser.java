package io.dpsub.sql;

import io.dpsub.sql.Expr.Apply;
import io.dpsub.sql.Expr.Form;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads calls of functions, aggregates and window functions, and syntax that looks like one. */
final class CallParser {
  private static final Set<String> ARGUMENT_SEPARATORS =
      Keywords.words(", from for in placing similar escape");
  private static final Set<String> TRIM_WORDS = Keywords.words("both leading trailing");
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

  private static final Pattern PINNED_SETTINGS =
      Pattern.compile(
          "(?i)jit|join_collapse_limit|enable_.*|statement_timeout|(dpsub|pg_plan_advice)\\..*");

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
    String name = tokens.label();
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
    mentions.functions.add(name);
    List<Expr> arguments = new ArrayList<>();
    tokens.expect("(");
    if (!tokens.accept("*") && !tokens.is(")")) {
      if (!tokens.accept("all")) {
        tokens.accept("distinct");
      }
      arguments.addAll(tokens.list(this::argument));
    }
    requirePinHidden(name, arguments);
    boolean ordered = arguments.addAll(expressions.orderBy());
    tokens.expect(")");
    if (tokens.accept("within", "group")) {
      ordered |= arguments.addAll(tokens.parenthesized(expressions::orderBy));
    }
    if (tokens.accept("filter", "(", "where")) {
      arguments.add(expressions.expression());
      tokens.expect(")");
    }
    if (tokens.accept("over")) {
      Window window = tokens.is("(") ? window(arguments) : new Window(tokens.name(), false, false);
      if (!window.ordered()) {
        mentions.unorderedWindowCalls.add(
            new Mentions.WindowCall(name, window.base(), window.countsRows()));
      }
      return syntax(start, Form.WINDOW_CALL, name, arguments);
    }
    if (!ordered) {
      mentions.unorderedCalls.add(name);
    }
    return syntax(start, Form.CALL, name, arguments);
  }

  /** Policies often read a setting of the application's, and that is the same under a pin. */
  private static void requirePinHidden(String function, List<Expr> arguments) {
    boolean namesAnother =
        !arguments.isEmpty()
            && arguments.get(0).uncast() instanceof Expr.Literal setting
            && !PINNED_SETTINGS.matcher(String.valueOf(setting.text())).matches();
    if (function.equals("pg_show_all_settings")
        || (function.equals("current_setting") && !namesAnother)) {
      throw new Refusal(Reason.SHOWS_SETTINGS, function);
    }
  }

  Expr escaped(int start) {
    if (!tokens.acceptAny(ESCAPED)) {
      throw tokens.unexpected();
    }
    return syntax(start, Form.SYNTAX, "", plainArguments());
  }

  /** Reads one entry of a WINDOW clause, and returns the expressions in it. */
  List<Expr> windowDefinition() {
    String name = tokens.name();
    tokens.expect("as");
    List<Expr> keys = new ArrayList<>();
    Window window = window(keys);
    if (!window.ordered()) {
      mentions.unorderedWindows.merge(name, window.countsRows(), Boolean::logicalOr);
    }
    return keys;
  }

  private record Window(String base, boolean ordered, boolean countsRows) {}

  private Window window(List<Expr> keys) {
    tokens.expect("(");
    boolean based =
        tokens.isName(0) && !tokens.is("partition") && !FRAME_UNITS.contains(tokens.word(0));
    String base = based ? tokens.name() : Mentions.UNNAMED;
    if (tokens.accept("partition", "by")) {
      keys.addAll(tokens.list(expressions::expression));
    }
    boolean ordered = keys.addAll(expressions.orderBy());
    boolean countsRows = tokens.is("rows");
    if (tokens.acceptAny(FRAME_UNITS)) {
      tokens.accept("between");
      do {
        frameBound(keys);
      } while (tokens.accept("and"));
      if (tokens.accept("exclude")
          && !tokens.accept("current", "row")
          && !tokens.accept("no", "others")) {
        tokens.take();
      }
    }
    tokens.expect(")");
    return new Window(base, ordered, countsRows);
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
    String type = TypeNames.read(tokens);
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
    tokens.acceptAny(TRIM_WORDS);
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
