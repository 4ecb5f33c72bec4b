package io.dpsub.sql.syntax;

import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.SqlWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The shape of an expression. It is only ever read; what is sent is the text of its span. */
public sealed interface Expr {
  // Names of syntax. A function cannot have them, since each has a space.
  String CASE_WITH_ELSE = "case else";
  String CASE_WITHOUT_ELSE = "case end";
  String COLLATE = " collate";
  String SUBSCRIPT = "[ ]";
  String DISTINCT_FROM = "distinct from";
  String ESCAPED_STRING = "escaped string";
  String ESCAPED_CALL = "escaped call";
  String PREFIXED_STRING = "prefixed string";

  /** Before the name of a field that is selected from a row, or before its star. */
  String FIELD = ". ";

  /** Before the symbol of an operator that is written with its schema. */
  String QUALIFIED = "operator ";

  Span span();

  /** Whether it names no column and holds no subquery. */
  boolean constant();

  default List<Expr> arguments() {
    return List.of();
  }

  default boolean is(Form form) {
    return this instanceof Apply apply && apply.form() == form;
  }

  /** The value under any casts. */
  default Expr uncast() {
    Expr value = this;
    while (value.is(Form.CAST)) {
      value = value.arguments().get(0);
    }
    return value;
  }

  /** A span leaves out enclosing parentheses, and OR is all that binds less tightly than AND. */
  default void writeAsConjunct(SqlWriter out) {
    if (is(Form.OR)) {
      out.text("(").copy(span()).text(")");
    } else {
      out.copy(span());
    }
  }

  /** The terms between ORs, through any parentheses. */
  default List<Expr> disjuncts() {
    return is(Form.OR)
        ? arguments().stream().flatMap(term -> term.disjuncts().stream()).toList()
        : List.of(this);
  }

  /** Whether it stands for several columns: {@code *}, {@code t.*} or {@code (row).*}. */
  default boolean expands() {
    return (this instanceof Name name && name.star())
        || (this instanceof Apply apply
            && apply.is(Form.SYNTAX)
            && apply.name().equals(FIELD + "*"));
  }

  /** Whether it is a string, NULL or a marker, whose type may come from where it stands. */
  default boolean mayLackType() {
    return this instanceof Parameter
        || (this instanceof Literal literal && literal.untyped())
        || (this instanceof Apply apply && apply.name().equals(ESCAPED_STRING));
  }

  /** Whether its syntax alone shows it to be a truth value. */
  default boolean isCondition() {
    return this instanceof Apply apply
        && switch (apply.form()) {
          case AND, OR, NOT, ANY, BETWEEN, IN_LIST, IS_NULL, IS_TRUE -> true;
          case OPERATOR -> isComparison() || apply.name().contains("~~");
          default -> false;
        };
  }

  /** Whether it is one of the six comparisons, of two values or with an array. */
  default boolean isComparison() {
    return this instanceof Apply apply
        && apply.arguments().size() == 2
        && (is(Form.OPERATOR) || is(Form.ANY))
        && switch (apply.name()) {
          case "=", "<>", "<", "<=", ">", ">=" -> true;
          default -> false;
        };
  }

  /** Whether it is {@code a = b}. */
  default boolean isEquality() {
    return this instanceof Apply apply
        && apply.form() == Form.OPERATOR
        && apply.name().equals("=")
        && apply.arguments().size() == 2;
  }

  /** For {@code a = b}, the two sides in both orders; nothing for any other expression. */
  default List<Sides> equated() {
    List<Expr> sides = arguments();
    return isEquality()
        ? List.of(new Sides(sides.get(0), sides.get(1)), new Sides(sides.get(1), sides.get(0)))
        : List.of();
  }

  /** The sides of an equality. */
  record Sides(Expr one, Expr other) {}

  /** The fields of a row that is written out, or else the value itself. */
  default List<Expr> fields() {
    return is(Form.ROW) ? arguments() : List.of(this);
  }

  /** The terms between ANDs, through any parentheses. */
  default List<Expr> conjuncts() {
    return is(Form.AND)
        ? arguments().stream().flatMap(term -> term.conjuncts().stream()).toList()
        : List.of(this);
  }

  /** The terms between ANDs and ORs. In a filter, each drops a row by NULL as it does by false. */
  default List<Expr> junctionTerms() {
    return is(Form.AND) || is(Form.OR)
        ? arguments().stream().flatMap(term -> term.junctionTerms().stream()).toList()
        : List.of(this);
  }

  /** Every node outside subqueries, each before its arguments. */
  default List<Expr> nodes() {
    List<Expr> nodes = new ArrayList<>();
    forEach(nodes::add);
    return nodes;
  }

  /** Visits every node outside subqueries, without recursion: operator chains can be very deep. */
  default void forEach(Consumer<Expr> visitor) {
    if (arguments().isEmpty()) {
      visitor.accept(this);
      return;
    }
    Deque<Expr> pending = new ArrayDeque<>();
    pending.push(this);
    while (!pending.isEmpty()) {
      Expr next = pending.pop();
      visitor.accept(next);
      List<Expr> arguments = next.arguments();
      for (int i = arguments.size() - 1; i >= 0; i--) {
        pending.push(arguments.get(i));
      }
    }
  }

  /** What an {@link Apply} does with its arguments. */
  enum Form {
    AND,
    OR,
    NOT,
    /** A prefix or infix operator, by name. */
    OPERATOR,
    /** An operator with ANY over an array. */
    ANY,
    BETWEEN,
    /** The tested value, then the list. */
    IN_LIST,
    IS_NULL,
    IS_TRUE,
    /** To the named type. */
    CAST,
    ROW,
    /** A function or aggregate of the catalog, by name. */
    CALL,
    WINDOW_CALL,
    /** Any other syntax that cannot raise an error itself, such as CASE. */
    SAFE_SYNTAX,
    /** Any other syntax. */
    SYNTAX
  }

  /** How a subquery's rows are used. */
  enum Use {
    EXISTS,
    IN,
    SCALAR,
    /** Its one row is compared, field by field, with a row that is written out. */
    COMPARED_ROW,
    ARRAY,
    /** With {@code <> ALL}. */
    DIFFERENT_FROM_ALL,
    /** With ANY or ALL and any other operator. */
    QUANTIFIED
  }

  /** A column or whole row; with a star, {@code t.*} or, without a path, {@code *}. */
  record Name(Span span, List<String> path, boolean star) implements Expr {
    @Override
    public boolean constant() {
      return false;
    }
  }

  /** A constant in the server's text form; null for NULL. */
  record Literal(Span span, @Nullable String text, boolean untyped) implements Expr {
    Literal(Span span, @Nullable String text) {
      this(span, text, text == null);
    }

    @Override
    public boolean constant() {
      return true;
    }
  }

  /** A marker, counted from 0. */
  record Parameter(Span span, int index) implements Expr {
    @Override
    public boolean constant() {
      return true;
    }
  }

  /**
   * Anything with arguments.
   *
   * @param escape the constant after the ESCAPE of a LIKE
   */
  record Apply(
      Span span,
      Form form,
      String name,
      List<Expr> arguments,
      boolean constant,
      @Nullable Call call,
      @Nullable Expr escape)
      implements Expr {
    Apply(Span span, Form form, String name, List<Expr> arguments) {
      this(span, form, name, arguments, allConstant(arguments), null, null);
    }

    /** The arguments include its sort keys, its filter and the expressions of its window. */
    Apply(Span span, String function, List<Expr> arguments, Call call) {
      this(
          span,
          call.window() == null ? Form.CALL : Form.WINDOW_CALL,
          function,
          arguments,
          allConstant(arguments),
          call,
          null);
    }

    /** The values that it chooses among: for CASE, those after THEN and ELSE. */
    public List<Expr> results() {
      boolean otherwise = name.equals(CASE_WITH_ELSE);
      int last = arguments.size() - 1;
      int lastThen = otherwise ? last - 1 : last;
      return !otherwise && !name.equals(CASE_WITHOUT_ELSE)
          ? arguments
          : IntStream.rangeClosed(1, last)
              .filter(i -> i == last || (lastThen - i) % 2 == 0)
              .mapToObj(arguments::get)
              .toList();
    }

    /** The arguments without a call's sort keys, filter and window. */
    public List<Expr> values() {
      int others = call == null ? 0 : call.orderBy.size() + (call.filtered ? 1 : 0);
      others += call == null || call.window == null ? 0 : call.window.expressions().size();
      return arguments.subList(0, arguments.size() - others);
    }

    private static boolean allConstant(List<Expr> arguments) {
      for (Expr argument : arguments) {
        if (!argument.constant()) {
          return false;
        }
      }
      return true;
    }
  }

  /**
   * What a call has besides its arguments.
   *
   * @param orderBy its own sort keys
   * @param filtered whether it has a FILTER, whose condition follows its sort keys
   */
  record Call(
      boolean distinct,
      List<QuerySyntax.SortKey> orderBy,
      boolean filtered,
      @Nullable Window window) {
    public boolean sorted() {
      return !orderBy.isEmpty();
    }
  }

  /**
   * A window as written.
   *
   * @param base the named window that it builds on
   * @param countsRows whether its frame is in ROWS
   */
  record Window(
      @Nullable String base,
      List<Expr> partitionBy,
      List<QuerySyntax.SortKey> orderBy,
      boolean countsRows,
      List<Expr> bounds) {
    public List<Expr> expressions() {
      List<Expr> all = new ArrayList<>(partitionBy);
      orderBy.forEach(key -> all.add(key.value()));
      all.addAll(bounds);
      return all;
    }
  }

  /** A subquery; the one argument, if any, is the value tested against its rows. */
  record Subquery(Span span, Use use, List<Expr> arguments, QuerySyntax query) implements Expr {
    @Override
    public boolean constant() {
      return false;
    }
  }
}
