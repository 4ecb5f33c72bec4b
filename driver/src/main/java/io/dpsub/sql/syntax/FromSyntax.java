package io.dpsub.sql.syntax;

import io.dpsub.sql.text.Span;
import io.dpsub.stats.RelationName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An item of a FROM clause as parsed. */
public sealed interface FromSyntax {
  /** A join's keyword; CROSS is INNER. */
  enum Side {
    INNER,
    LEFT,
    RIGHT,
    FULL;

    public static Side of(boolean extendsLeft, boolean extendsRight) {
      if (extendsLeft) {
        return extendsRight ? FULL : RIGHT;
      }
      return extendsRight ? LEFT : INNER;
    }

    /** Whether the left input's columns can be filled with NULLs. */
    public boolean extendsLeft() {
      return this == RIGHT || this == FULL;
    }

    public boolean extendsRight() {
      return this == LEFT || this == FULL;
    }
  }

  /** A relation's alias, and the names that it gives to the first columns. */
  record Alias(String name, Span nameSpan, List<String> columns) {}

  /** An item that moves as a whole; the span takes in its alias. */
  record Item(Span span, Span contentSpan, Content content, @Nullable Alias alias)
      implements FromSyntax {}

  /**
   * A join with an ON clause, a USING list, NATURAL, or none of them.
   *
   * @param merging its USING clause, or all from NATURAL on
   */
  record Join(
      Side side,
      FromSyntax left,
      FromSyntax right,
      @Nullable Expr on,
      List<String> using,
      @Nullable Span merging)
      implements FromSyntax {}

  /** What an {@link Item} reads. */
  sealed interface Content {}

  /** A table, view or CTE. */
  record Named(RelationName name) implements Content {}

  /** A derived table. */
  record Derived(QuerySyntax query, boolean lateral) implements Content {}

  /** One function, or those of ROWS FROM. */
  record Functions(List<Expr> calls) implements Content {}

  /** A join whose alias hides its tables; the span takes in the parentheses. */
  record AliasedJoin(Span span, FromSyntax join) implements Content {}
}
