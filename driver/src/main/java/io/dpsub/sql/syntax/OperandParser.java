package io.dpsub.sql.syntax;

import io.dpsub.sql.syntax.Expr.Apply;
import io.dpsub.sql.syntax.Expr.Form;
import io.dpsub.sql.syntax.Expr.Literal;
import io.dpsub.sql.syntax.Expr.Use;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Token.Kind;
import io.dpsub.sql.text.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what stands between operators: names, constants, calls, CASE, rows and subqueries. */
final class OperandParser {
  private static final Set<String> SESSION_VALUES =
      Keywords.words(
          """
          current_date current_time current_timestamp localtime localtimestamp current_user
          current_role session_user user current_catalog current_schema
          """);
  private static final Map<String, String> DATE_ESCAPES =
      Map.of("d", "date", "t", "time", "ts", "timestamp");

  private final TokenCursor tokens;
  private final Mentions mentions;
  private final QueryParser queries;
  private final ExpressionParser expressions;
  private final CallParser calls;
  private int parameters;

  OperandParser(
      TokenCursor tokens,
      Mentions mentions,
      QueryParser queries,
      ExpressionParser expressions,
      CallParser calls) {
    this.tokens = tokens;
    this.mentions = mentions;
    this.queries = queries;
    this.expressions = expressions;
    this.calls = calls;
  }

  Expr operand() {
    int start = tokens.offset();
    Expr value = primary(start);
    while (true) {
      if (tokens.accept("::")) {
        String type = mentions.cast(TypeNames.read(tokens));
        value = new Apply(tokens.since(start), Form.CAST, type, List.of(value));
      } else if (tokens.is("[")) {
        List<Expr> arguments = brackets();
        arguments.add(value);
        value = new Apply(tokens.since(start), Form.SYNTAX, Expr.SUBSCRIPT, arguments);
      } else if (tokens.accept(".")) {
        // (row).name can also call a function of that name.
        String field = tokens.accept("*") ? "*" : tokens.label();
        mentions.fields.add(field);
        value = new Apply(tokens.since(start), Form.SYNTAX, Expr.FIELD + field, List.of(value));
      } else {
        return value;
      }
    }
  }

  private Expr primary(int start) {
    return switch (tokens.kind(0)) {
      case NUMBER -> literal(start, tokens.take());
      case STRING -> string(start);
      case MARKER -> {
        tokens.take();
        yield new Expr.Parameter(tokens.since(start), parameters++);
      }
      case PUNCTUATION -> tokens.accept("{") ? escape(start) : parenthesized(start);
      default -> word(start);
    };
  }

  private Expr word(int start) {
    String word = tokens.word(0);
    if (tokens.accept("null")) {
      return literal(start, null);
    }
    if (tokens.accept("true") || tokens.accept("false")) {
      return literal(start, word.substring(0, 1));
    }
    if (tokens.acceptAny(SESSION_VALUES)) {
      boolean precision = !tokens.accept("(", ")") && tokens.is("(");
      List<Expr> arguments = precision ? expressions.parenthesizedList() : List.of();
      return new Apply(tokens.since(start), Form.SAFE_SYNTAX, word, arguments);
    }
    if (tokens.accept("case")) {
      return cases(start);
    }
    if (tokens.accept("array")) {
      return tokens.is("[") ? array(start) : subquery(start, Use.ARRAY);
    }
    if (tokens.word(1).equals("(") && tokens.accept("exists")) {
      return subquery(start, Use.EXISTS);
    }
    if (TypeNames.atTypedLiteral(tokens)) {
      return typedLiteral(start);
    }
    return tokens.word(1).equals("(") ? calls.unqualified(start) : name(start);
  }

  private Expr name(int start) {
    List<String> path = new ArrayList<>(2);
    path.add(tokens.name());
    boolean star = false;
    while (!star && tokens.accept(".")) {
      star = tokens.accept("*");
      if (!star) {
        path.add(tokens.label());
      }
    }
    String last = path.get(path.size() - 1);
    if (!star && tokens.is("(")) {
      mentions.functionSchemas.addAll(path.subList(0, path.size() - 1));
      return calls.function(start, last);
    }
    if (star || path.size() == 1) {
      mentions.wholeRows.add(last);
    }
    return new Expr.Name(tokens.since(start), path, star);
  }

  private Expr typedLiteral(int start) {
    String type = mentions.cast(TypeNames.read(tokens));
    Expr value = string(tokens.offset());
    String field = type.equals("interval") ? TypeNames.intervalFields(tokens) : "";
    if (!field.isEmpty() && value instanceof Literal count) {
      value = new Literal(count.span(), count.text() + " " + field);
    }
    return new Apply(tokens.since(start), Form.CAST, type, List.of(value));
  }

  /** Only estimates need the value, so a string with a prefix or escapes is just some constant. */
  private Expr string(int start) {
    if (tokens.kind(0) != Kind.STRING) {
      throw tokens.unexpected();
    }
    String written = tokens.take();
    return written.charAt(0) == '\''
        ? new Literal(
            tokens.since(start),
            written.substring(1, written.length() - 1).replace("''", "'"),
            true)
        : new Apply(
            tokens.since(start),
            Form.SAFE_SYNTAX,
            "bBnNxX".indexOf(written.charAt(0)) < 0 ? Expr.ESCAPED_STRING : Expr.PREFIXED_STRING,
            List.of());
  }

  private Expr parenthesized(int start) {
    if (queries.atSubquery()) {
      return subquery(start, Use.SCALAR);
    }
    tokens.expect("(");
    Expr first = expressions.expression();
    if (tokens.accept(")")) {
      return first;
    }
    tokens.expect(",");
    List<Expr> fields = tokens.list(expressions::expression);
    fields.add(0, first);
    tokens.expect(")");
    return syntax(start, Form.ROW, fields);
  }

  private Expr cases(int start) {
    tokens.descend();
    List<Expr> parts = new ArrayList<>();
    if (!tokens.is("when")) {
      mentions.operators.add("=");
      parts.add(expressions.expression());
    }
    while (tokens.accept("when") || tokens.accept("then")) {
      parts.add(expressions.expression());
    }
    boolean otherwise = tokens.accept("else") && parts.add(expressions.expression());
    tokens.expect("end");
    tokens.ascend();
    return new Apply(
        tokens.since(start),
        Form.SAFE_SYNTAX,
        otherwise ? Expr.CASE_WITH_ELSE : Expr.CASE_WITHOUT_ELSE,
        parts);
  }

  private Expr array(int start) {
    List<Expr> elements = brackets();
    return new Apply(tokens.since(start), Form.SAFE_SYNTAX, "array", elements);
  }

  /** The expressions in a subscript, a slice or an array constructor. */
  private List<Expr> brackets() {
    tokens.descend();
    tokens.expect("[");
    List<Expr> parts = new ArrayList<>();
    while (!tokens.accept("]")) {
      if (tokens.is("[")) {
        parts.addAll(brackets());
      } else if (!tokens.accept(",") && !tokens.accept(":")) {
        parts.add(expressions.expression());
      }
    }
    tokens.ascend();
    return parts;
  }

  /** JDBC's {@code {d '...'}} and {@code {fn ...}}, which pgjdbc replaces before sending. */
  private Expr escape(int start) {
    tokens.descend();
    String type = DATE_ESCAPES.get(tokens.word(0));
    tokens.expect(type == null ? "fn" : tokens.word(0));
    List<Expr> arguments =
        type == null ? calls.escapedArguments() : List.of(string(tokens.offset()));
    tokens.expect("}");
    tokens.ascend();
    return type == null
        ? new Apply(tokens.since(start), Form.SYNTAX, Expr.ESCAPED_CALL, arguments)
        : new Apply(tokens.since(start), Form.CAST, type, arguments);
  }

  private Expr subquery(int start, Use use) {
    QuerySyntax query = queries.subquery();
    return new Expr.Subquery(tokens.since(start), use, List.of(), query);
  }

  private Expr literal(int start, @Nullable String text) {
    return new Literal(tokens.since(start), text);
  }

  private Expr syntax(int start, Form form, List<Expr> arguments) {
    return new Apply(tokens.since(start), form, "", arguments);
  }
}
