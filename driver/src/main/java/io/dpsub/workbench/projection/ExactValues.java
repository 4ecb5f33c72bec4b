package io.dpsub.workbench.projection;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.Expr.Apply;
import io.dpsub.sql.syntax.RowText;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.StatementText;
import io.dpsub.sql.text.Token;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.projection.SourceTable.SourceColumn;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Admits the expressions that are known to be immutable and never to raise, and types them. */
public final class ExactValues {
  private static final int MOST_NODES = 200;
  private static final List<String> NUMBERS = List.of("int2", "int4", "int8", "numeric");
  private static final Set<String> STRINGS = Set.of("text", "varchar", "bpchar");
  private static final Set<String> IDENTICAL =
      Set.of(
          "bool",
          "int2",
          "int4",
          "int8",
          "text",
          "varchar",
          "date",
          "time",
          "timestamp",
          "timestamptz",
          "uuid");
  private static final String UNKNOWN = "unknown";
  private static final String UNITS = "(year|quarter|month|week|day|hour|minute)";
  private static final Pattern PLAIN_CAST = Pattern.compile("(?s).*(:: \\w+| as \\w+ \\))");
  private static final Pattern PRECISION = Pattern.compile("numeric\\((\\d+),(-?\\d+)\\)");

  /** A numeric has room for over 16,000 digits on either side of its point. */
  private static final int MOST_DIGITS = 16_000;

  private final StatementText text;
  private final Function<Expr.Name, SourceColumn> columns;

  /**
   * What is known of a value.
   *
   * @param bits a number lies no further from zero than 2 to this power
   * @param identical whether equal values cannot be told apart, as 1.0 and 1.00 can
   */
  public record Value(String type, int bits, boolean identical) {
    Value(String type) {
      this(type, NUMBERS.contains(type) ? widthOf(type) : 0, IDENTICAL.contains(type));
    }

    /** Of any other type, an expression can only ask whether it is NULL. */
    boolean isComputedWith() {
      return isNumber() || identical || STRINGS.contains(type);
    }

    boolean isNumber() {
      return NUMBERS.contains(type);
    }
  }

  ExactValues(StatementText text, Function<Expr.Name, SourceColumn> columns) {
    this.text = text;
    this.columns = columns;
  }

  String spelling(Expr value) {
    return RowText.of(text, value, name -> columns.apply(name).name());
  }

  Value of(Expr value) {
    List<Expr> nodes = value.nodes();
    require(nodes.size() <= MOST_NODES, value, "has over " + MOST_NODES + " parts");
    Value typed = type(value);
    // The parse leaves out a function's schema, and only columns may stand in quotes.
    List<Token> tokens = Lexer.tokens(spelling(value), true);
    require(
        tokens.stream()
                .noneMatch(
                    token ->
                        token.text().equals(".")
                            || token.text().equals("{")
                            || (token.kind() == Token.Kind.STRING && token.text().contains("\\")))
            && tokens.stream().filter(token -> token.kind() == Token.Kind.QUOTED_NAME).count()
                == nodes.stream().filter(Expr.Name.class::isInstance).count(),
        value,
        "has a qualified or quoted function, or an escape");
    require(!typed.type.equals(UNKNOWN), value, "has no type");
    return typed;
  }

  private Value type(Expr value) {
    if (value instanceof Expr.Name name) {
      return column(columns.apply(name));
    } else if (value instanceof Expr.Literal literal) {
      return constant(literal);
    } else if (!(value instanceof Apply apply)) {
      throw unknown(value);
    } else if (apply.isComparison() && apply.is(Expr.Form.OPERATOR)) {
      return compare(apply, apply.isEquality() || apply.name().equals("<>"));
    } else {
      List<Value> inputs = apply.arguments().stream().map(this::type).toList();
      return switch (apply.form()) {
        case AND, OR, NOT, IS_NULL, IS_TRUE -> new Value("bool");
        case IN_LIST, BETWEEN -> compare(apply, apply.is(Expr.Form.IN_LIST));
        case OPERATOR -> arithmetic(apply, inputs);
        case CAST -> cast(apply, inputs.get(0));
        case SAFE_SYNTAX -> choice(apply, inputs);
        default -> calendar(apply, inputs);
      };
    }
  }

  static Value column(SourceColumn column) {
    Matcher precision = PRECISION.matcher(column.declared());
    if (precision.matches()) {
      return new Value(
          "numeric",
          4
              * (Integer.parseInt(precision.group(1))
                  + Math.abs(Integer.parseInt(precision.group(2)))),
          true);
    } else if (column.enumerated()) {
      return new Value("enum", 0, true);
    }
    return column.type().equals("bpchar")
        ? new Value("bpchar", 0, column.modified())
        : new Value(column.type());
  }

  private Value constant(Expr.Literal literal) {
    String written = text.at(literal.span());
    if (literal.untyped()) {
      return new Value(UNKNOWN);
    } else if (written.matches("(?i)true|false")) {
      return new Value("bool");
    }
    require(
        written.matches("-?\\d{1,9}(\\.\\d{1,30})?"),
        literal,
        "is no plain number of up to 9 digits");
    return written.contains(".")
        ? new Value("numeric", 4 * written.length(), true)
        : new Value("int4", Math.max(1, new BigInteger(written).abs().bitLength()), true);
  }

  /** Strings are compared only for equality, which no collation changes. */
  private Value compare(Apply comparison, boolean equality) {
    Value first = type(comparison.arguments().get(0));
    for (Expr other : comparison.arguments().subList(1, comparison.arguments().size())) {
      Value second = type(other);
      boolean strings =
          equality
              && (STRINGS.contains(first.type) || first.type.equals("enum"))
              && text.at(other.span()).startsWith("'");
      boolean times =
          first.type.matches("date|timestamp")
              && (second.type.equals(first.type)
                  || text.at(other.span()).matches("'\\d{4}-\\d\\d-\\d\\d'"));
      if (!strings
          && !times
          && !(first.isNumber() && second.isNumber())
          && !(first.type.equals("bool") && second.type.equals("bool"))) {
        throw unknown(comparison);
      }
    }
    return new Value("bool");
  }

  private Value arithmetic(Apply operation, List<Value> inputs) {
    if (!operation.name().matches("[-+*]") || !inputs.stream().allMatch(Value::isNumber)) {
      throw unknown(operation);
    }
    IntStream each = inputs.stream().mapToInt(Value::bits);
    int bits =
        operation.name().equals("*") ? each.sum() : each.max().orElseThrow() + inputs.size() - 1;
    String type = widest(inputs);
    require(
        bits < widthOf(type),
        operation,
        "can overflow: "
            + (type.equals("numeric")
                ? "declare the precision of its columns"
                : "cast an operand to numeric"));
    return new Value(type, bits, inputs.stream().allMatch(Value::identical));
  }

  private Value cast(Apply cast, Value input) {
    if (PLAIN_CAST.matcher(spelling(cast)).matches()) {
      if (input.isNumber() && NUMBERS.indexOf(cast.name()) >= NUMBERS.indexOf(input.type)) {
        return new Value(cast.name(), input.bits, input.identical && !input.type.equals("numeric"));
      } else if (cast.name().equals("date") && input.type.equals("timestamp")) {
        return new Value("date");
      }
    }
    throw unknown(cast);
  }

  /** COALESCE, or a CASE with conditions, that chooses among numbers or among constant strings. */
  private Value choice(Apply choice, List<Value> inputs) {
    boolean cases = spelling(choice).startsWith("case when ");
    List<Value> results =
        IntStream.range(0, inputs.size())
            .filter(i -> !cases || i % 2 == 1 || i == inputs.size() - 1)
            .filter(
                i ->
                    !(choice.arguments().get(i) instanceof Expr.Literal literal
                        && literal.text() == null))
            .mapToObj(inputs::get)
            .toList();
    if (results.isEmpty() || !(cases || choice.name().equals("coalesce"))) {
      throw unknown(choice);
    } else if (results.stream().allMatch(Value::isNumber)) {
      String type = widest(results);
      return new Value(
          type,
          results.stream().mapToInt(Value::bits).max().orElseThrow(),
          !type.equals("numeric"));
    } else if (results.stream().allMatch(result -> result.type.equals(UNKNOWN))) {
      return new Value("text");
    }
    throw unknown(choice);
  }

  private Value calendar(Apply call, List<Value> inputs) {
    String spelled = spelling(call).toLowerCase(Locale.ROOT);
    String input = inputs.isEmpty() ? "" : inputs.get(inputs.size() - 1).type;
    if (call.is(Expr.Form.CALL)
        && inputs.size() == 2
        && spelled.matches("(?s)date_trunc \\( '" + UNITS + "' ,.*")
        && input.equals("timestamp")) {
      return new Value("timestamp");
    } else if (call.name().equals("extract")
        && spelled.matches("(?s)extract \\( (year|quarter|month|week|day) .*")
        && input.matches("date|timestamp")) {
      return new Value("numeric", Integer.SIZE, true);
    } else if (call.is(Expr.Form.SYNTAX)
        && call.name().equals("timezone")
        && spelled.endsWith(" at time zone 'utc'")
        && inputs.get(0).type.equals("timestamptz")) {
      return new Value("timestamp");
    }
    throw unknown(call);
  }

  private static String widest(List<Value> numbers) {
    return NUMBERS.get(
        numbers.stream().mapToInt(number -> NUMBERS.indexOf(number.type)).max().orElseThrow());
  }

  private static int widthOf(String number) {
    return number.equals("numeric") ? MOST_DIGITS : (Short.SIZE << NUMBERS.indexOf(number)) - 1;
  }

  private InputRefused unknown(Expr value) {
    return ProjectionQuery.refusal(
        text.at(value.span()), "is not known to be immutable and never to raise an error");
  }

  void require(boolean holds, Expr value, String reason) {
    if (!holds) {
      throw ProjectionQuery.refusal(text.at(value.span()), reason);
    }
  }
}
