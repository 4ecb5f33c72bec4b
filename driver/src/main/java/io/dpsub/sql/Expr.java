package io.dpsub.sql;

import io.dpsub.sql.text.Span;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The shape of an expression. It is only ever read; what is sent is the text of its span. */
sealed interface Expr {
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

  /** Visits every node outside subqueries, without recursion: operator chains can be very deep. */
  default void forEach(Consumer<Expr> visitor) {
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
    ARRAY,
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
  record Literal(Span span, @Nullable String text) implements Expr {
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

  /** Anything with arguments. */
  record Apply(Span span, Form form, String name, List<Expr> arguments, boolean constant)
      implements Expr {
    Apply(Span span, Form form, String name, List<Expr> arguments) {
      this(span, form, name, arguments, allConstant(arguments));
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

  /** A subquery; the one argument, if any, is the value tested against its rows. */
  record Subquery(Span span, Use use, List<Expr> arguments, QuerySyntax query) implements Expr {
    @Override
    public boolean constant() {
      return false;
    }
  }
}
