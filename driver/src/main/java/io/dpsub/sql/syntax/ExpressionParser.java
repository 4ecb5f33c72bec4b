package io.dpsub.sql.syntax;

import io.dpsub.sql.syntax.Expr.Apply;
import io.dpsub.sql.syntax.Expr.Form;
import io.dpsub.sql.syntax.Expr.Subquery;
import io.dpsub.sql.syntax.Expr.Use;
import io.dpsub.sql.syntax.QuerySyntax.SortKey;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Token.Kind;
import io.dpsub.sql.text.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads operators with PostgreSQL's precedence. Only a parse tells for certain which words are
 * columns, and which AND ends a conjunct.
 */
final class ExpressionParser {
  private static final int OR = 1;
  private static final int AND = 2;
  private static final int NOT = 3;
  private static final int IS = 4;
  private static final int COMPARISON = 5;
  private static final int MEMBERSHIP = 6;
  private static final int OTHER = 7;
  private static final int SUM = 8;
  private static final int PRODUCT = 9;
  private static final int POWER = 10;
  private static final int ZONE = 11;
  private static final int COLLATE = 12;
  private static final int SIGN = 13;

  private static final Set<String> NEGATABLE = Keywords.words("between in like ilike similar");
  private static final Set<String> TRUTH_VALUES = Keywords.words("false unknown");
  private static final Set<String> DIRECTIONS = Keywords.words("asc desc");

  private final TokenCursor tokens;
  private final Mentions mentions;
  private final QueryParser queries;
  private final CallParser calls;
  private final OperandParser operands;

  ExpressionParser(TokenCursor tokens, Mentions mentions, QueryParser queries) {
    this.tokens = tokens;
    this.mentions = mentions;
    this.queries = queries;
    calls = new CallParser(tokens, mentions, this);
    operands = new OperandParser(tokens, mentions, queries, this, calls);
  }

  Expr expression() {
    return above(0);
  }

  /** An expression that stops at IN, as the first argument of POSITION does. */
  Expr arithmetic() {
    return above(MEMBERSHIP);
  }

  Expr operand() {
    return operands.operand();
  }

  List<Expr> parenthesizedList() {
    return tokens.parenthesized(() -> tokens.list(this::expression));
  }

  /** The keys of an ORDER BY clause, if one comes next. */
  List<SortKey> orderBy() {
    return tokens.accept("order", "by") ? tokens.list(this::sortKey) : List.of();
  }

  Map.Entry<String, Expr.Window> windowDefinition() {
    return calls.windowDefinition();
  }

  private SortKey sortKey() {
    int start = tokens.offset();
    Expr value = expression();
    int valueEnd = tokens.since(start).end();
    boolean ownOperator = tokens.accept("using");
    if (ownOperator) {
      operatorName();
    }
    tokens.acceptAny(DIRECTIONS);
    if (!tokens.accept("nulls", "first")) {
      tokens.accept("nulls", "last");
    }
    return new SortKey(tokens.since(start), value, tokens.since(valueEnd), ownOperator);
  }

  /** Reads an expression whose operators all bind more tightly than this level. */
  private Expr above(int level) {
    int start = tokens.offset();
    Expr left = prefixed();
    for (int next = precedence(); next > level; next = precedence()) {
      left =
          switch (next) {
            case OR -> chain(start, left, Form.OR, "or", OR);
            case AND -> chain(start, left, Form.AND, "and", AND);
            case IS -> test(start, left);
            case MEMBERSHIP -> membership(start, left);
            case ZONE -> zone(start, left);
            case COLLATE -> collation(start, left);
            default -> infix(start, left, operatorName(), next);
          };
    }
    return left;
  }

  private int precedence() {
    return switch (tokens.word(0)) {
      case "or" -> OR;
      case "and" -> AND;
      case "is", "isnull", "notnull" -> IS;
      case "=", "<", ">", "<=", ">=", "<>", "!=" -> COMPARISON;
      case "between", "in", "like", "ilike", "overlaps" -> MEMBERSHIP;
      case "similar" -> tokens.word(1).equals("to") ? MEMBERSHIP : 0;
      case "not" -> NEGATABLE.contains(tokens.word(1)) ? MEMBERSHIP : 0;
      case "+", "-" -> SUM;
      case "*", "/", "%" -> PRODUCT;
      case "^" -> POWER;
      case "at" -> tokens.word(1).equals("time") || tokens.word(1).equals("local") ? ZONE : 0;
      case "collate" -> COLLATE;
      default -> atOperator() ? OTHER : 0;
    };
  }

  private boolean atOperator() {
    return tokens.kind(0) == Kind.OPERATOR || (tokens.is("operator") && tokens.word(1).equals("("));
  }

  private Expr prefixed() {
    if (!tokens.is("not") && !atOperator()) {
      return operands.operand();
    }
    int start = tokens.offset();
    tokens.descend();
    Expr result;
    if (tokens.accept("not")) {
      result = apply(start, Form.NOT, above(NOT));
    } else {
      boolean sign = tokens.is("-") || tokens.is("+");
      boolean number = tokens.kind(1) == Kind.NUMBER;
      String name = operatorName();
      Expr operand = above(sign ? SIGN : OTHER);
      result =
          number && name.equals("-") && operand instanceof Expr.Literal literal
              ? new Expr.Literal(tokens.since(start), "-" + literal.text())
              : new Apply(tokens.since(start), Form.OPERATOR, name, List.of(operand));
    }
    tokens.ascend();
    return result;
  }

  private Expr chain(int start, Expr first, Form form, String keyword, int level) {
    List<Expr> terms = new ArrayList<>(List.of(first));
    while (tokens.accept(keyword)) {
      terms.add(above(level));
    }
    return new Apply(tokens.since(start), form, "", terms);
  }

  private Expr infix(int start, Expr left, String name, int level) {
    boolean any = tokens.accept("any") || tokens.accept("some");
    if (!any && !tokens.accept("all")) {
      Expr right = comparedWith(left, above(level));
      return new Apply(tokens.since(start), Form.OPERATOR, name, List.of(left, right));
    }
    if (queries.atSubquery()) {
      return subquery(
          start,
          left,
          any && name.equals("=")
              ? Use.IN
              : !any && name.equals("<>") ? Use.DIFFERENT_FROM_ALL : Use.QUANTIFIED);
    }
    Expr array = tokens.parenthesized(this::expression);
    return new Apply(tokens.since(start), any ? Form.ANY : Form.SYNTAX, name, List.of(left, array));
  }

  private static Expr comparedWith(Expr left, Expr right) {
    return left.is(Form.ROW) && right instanceof Subquery row && row.use() == Use.SCALAR
        ? new Subquery(row.span(), Use.COMPARED_ROW, List.of(), row.query())
        : right;
  }

  private String operatorName() {
    boolean spelledOut = tokens.accept("operator", "(");
    while (spelledOut && tokens.word(1).equals(".")) {
      tokens.label();
      tokens.expect(".");
    }
    if (tokens.kind(0) != Kind.OPERATOR || tokens.is("=>")) {
      throw tokens.unexpected();
    }
    String symbol = tokens.word(0);
    tokens.expect(symbol);
    if (spelledOut) {
      tokens.expect(")");
    }
    return (spelledOut ? Expr.QUALIFIED : "")
        + mention(symbol.equals("!=") ? "<>" : symbol.replace("??", "?"));
  }

  private Expr test(int start, Expr value) {
    boolean negated = tokens.is("notnull") || tokens.accept("is", "not");
    if (tokens.accept("isnull") || tokens.accept("notnull")) {
      return negate(start, negated, apply(start, Form.IS_NULL, value));
    }
    tokens.accept("is");
    Expr test;
    if (tokens.accept("null")) {
      test = apply(start, Form.IS_NULL, value);
    } else if (tokens.accept("true")) {
      test = apply(start, Form.IS_TRUE, value);
    } else if (tokens.acceptAny(TRUTH_VALUES)) {
      test = apply(start, Form.SAFE_SYNTAX, value);
    } else {
      tokens.expect("distinct", "from");
      mention("=");
      Expr other = above(IS);
      if (other instanceof Expr.Literal literal && literal.text() == null && !value.is(Form.ROW)) {
        return negate(start, !negated, apply(start, Form.IS_NULL, value));
      }
      test =
          new Apply(
              tokens.since(start), Form.SAFE_SYNTAX, Expr.DISTINCT_FROM, List.of(value, other));
    }
    return negate(start, negated, test);
  }

  private Expr membership(int start, Expr value) {
    boolean negated = tokens.accept("not");
    String keyword = tokens.word(0);
    tokens.expect(keyword);
    // A user can overload the operators that these keywords and their negations stand for.
    List<String> operators =
        switch (keyword) {
          case "in" -> negated ? List.of("=", "<>") : List.of("=");
          case "between" -> negated ? List.of("<", ">") : List.of("<=", ">=");
          case "like" -> List.of(negated ? "!~~" : "~~");
          case "ilike" -> List.of(negated ? "!~~*" : "~~*");
          default -> List.of(negated ? "!~" : "~");
        };
    mentions.operators.addAll(operators);
    return switch (keyword) {
      case "in" -> negate(start, negated, in(start, value, operators.get(operators.size() - 1)));
      case "between" -> negate(start, negated, between(start, value, operators.get(0)));
      case "like", "ilike" -> escaped(start, infix(start, value, operators.get(0), MEMBERSHIP));
      case "overlaps" -> named(start, keyword, value, above(MEMBERSHIP));
      default -> {
        tokens.accept("to");
        yield escaped(start, apply(start, Form.SYNTAX, value, above(MEMBERSHIP)));
      }
    };
  }

  private Expr in(int start, Expr value, String operator) {
    if (queries.atSubquery()) {
      return subquery(start, value, Use.IN);
    }
    List<Expr> arguments = parenthesizedList();
    arguments.add(0, value);
    return new Apply(tokens.since(start), Form.IN_LIST, operator, arguments);
  }

  private Expr between(int start, Expr value, String operator) {
    boolean symmetric = !tokens.accept("asymmetric") && tokens.accept("symmetric");
    Expr low = above(MEMBERSHIP);
    tokens.expect("and");
    List<Expr> arguments =
        List.of(value, comparedWith(value, low), comparedWith(value, above(MEMBERSHIP)));
    return new Apply(
        tokens.since(start), symmetric ? Form.SAFE_SYNTAX : Form.BETWEEN, operator, arguments);
  }

  /** A constant escape character changes neither strictness nor, much, the estimate. */
  private Expr escaped(int start, Expr match) {
    boolean braces = tokens.accept("{", "escape");
    if (!braces && !tokens.accept("escape")) {
      return match;
    }
    Expr escape = above(MEMBERSHIP);
    if (braces) {
      tokens.expect("}");
    }
    return escape.constant() && match instanceof Apply like
        ? new Apply(
            tokens.since(start),
            like.form(),
            like.name(),
            like.arguments(),
            like.constant(),
            null,
            escape)
        : apply(start, Form.SYNTAX, match, escape);
  }

  private Expr zone(int start, Expr value) {
    if (tokens.accept("at", "local")) {
      return named(start, "timezone", value);
    }
    tokens.expect("at", "time", "zone");
    return named(start, "timezone", value, above(ZONE));
  }

  private Expr collation(int start, Expr value) {
    tokens.expect("collate");
    do {
      tokens.label();
    } while (tokens.accept("."));
    return new Apply(tokens.since(start), Form.SAFE_SYNTAX, Expr.COLLATE, List.of(value));
  }

  private Expr subquery(int start, Expr tested, Use use) {
    QuerySyntax query = queries.subquery();
    return new Subquery(tokens.since(start), use, List.of(tested), query);
  }

  private Expr negate(int start, boolean negated, Expr test) {
    return negated ? apply(start, Form.NOT, test) : test;
  }

  private Expr apply(int start, Form form, Expr... arguments) {
    return new Apply(tokens.since(start), form, "", List.of(arguments));
  }

  private Expr named(int start, String function, Expr... arguments) {
    return new Apply(tokens.since(start), Form.SYNTAX, function, List.of(arguments));
  }

  private String mention(String operator) {
    mentions.operators.add(operator);
    return operator;
  }
}
