package io.dpsub.stats.read;

/** A function's or type's name without its schema, or an operator's symbol. */
public record RoutineName(Kind kind, String name) {
  /** What is named. */
  public enum Kind {
    FUNCTION,
    OPERATOR,
    TYPE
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
