package io.dpsub.stats.read;

import io.dpsub.stats.Witness;

/** A function's or type's name without its schema, or an operator's symbol. */
public record RoutineName(Kind kind, String name) {
  /** What is named. */
  public enum Kind {
    FUNCTION(Witness.Kind.FUNCTIONS),
    OPERATOR(Witness.Kind.OPERATORS),
    TYPE(Witness.Kind.DOMAINS);

    final Witness.Kind rows;

    Kind(Witness.Kind rows) {
      this.rows = rows;
    }
  }

  /** For the users' objects of this name; a stamp of 0 says that there are none. */
  public Witness witness(long stamp) {
    return new Witness(kind.rows, name, stamp);
  }

  public static RoutineName function(String name) {
    return new RoutineName(Kind.FUNCTION, name);
  }

  public static RoutineName operator(String symbol) {
    return new RoutineName(Kind.OPERATOR, symbol);
  }

  public static RoutineName type(String name) {
    return new RoutineName(Kind.TYPE, name);
  }
}
