package io.dpsub.sql.facts;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.stats.Column;

/**
 * Whether equal values can look different, as 1.0 and 1.00, '1 day' and '24 hours', or two citexts
 * do. The sign of a floating-point zero does not count.
 *
 * @param width the scale or padded length that all values share; negative if it is not known
 */
record Notation(Kind kind, int width) {
  static final Notation PLAIN = new Notation(Kind.PLAIN, 0);
  static final Notation WHOLE = new Notation(Kind.WHOLE, 0);
  static final Notation FLOAT = new Notation(Kind.FLOAT, 0);
  static final Notation NUMERIC = new Notation(Kind.NUMERIC, 0);
  static final Notation TEXTUAL = new Notation(Kind.TEXTUAL, 0);
  static final Notation UNKNOWN = new Notation(Kind.UNKNOWN, 0);

  private static final int MODIFIER_HEADER = 4;
  private static final int SCALE_BITS = 0x7ff;

  /** Before NUMERIC, a value has one spelling. */
  enum Kind {
    NULL,
    /** A string that takes the type of its neighbours. */
    UNTYPED,
    /** Any other type in which only the same values are equal. */
    PLAIN,
    /** One spelling, which need not be that of its neighbours. */
    FIXED,
    WHOLE,
    SCALED,
    FLOAT,
    NUMERIC,
    INTERVAL,
    /** A string that is compared without regard to case, accents or padding. */
    TEXTUAL,
    UNKNOWN
  }

  static Notation scaled(int scale) {
    return new Notation(Kind.SCALED, scale);
  }

  static Notation of(Column column) {
    Column.Declared declared = column.declared();
    int modifier = declared == null ? -1 : declared.modifier() - MODIFIER_HEADER;
    if (column.nondeterministic()) {
      return column.type().startsWith("_") ? UNKNOWN : TEXTUAL;
    } else if (modifier >= 0 && column.type().equals("numeric")) {
      return scaled(modifier & SCALE_BITS);
    } else if (modifier >= 0 && column.type().equals("bpchar")) {
      return new Notation(Kind.FIXED, modifier);
    }
    return column.enumerated() ? PLAIN : ofType(column.type());
  }

  static Notation of(Expr.Literal literal) {
    String text = literal.text();
    if (text == null || literal.untyped()) {
      return new Notation(text == null ? Kind.NULL : Kind.UNTYPED, 0);
    } else if (text.matches("-?\\d{1,18}")) {
      return WHOLE;
    } else if (text.matches("-?\\d*\\.\\d*")) {
      return scaled(text.length() - text.indexOf('.') - 1);
    }
    return text.matches("[tf]") ? PLAIN : UNKNOWN;
  }

  static Notation ofType(String type) {
    return switch (type) {
      case "int2", "int4", "int8" -> WHOLE;
      case "float4", "float8" -> FLOAT;
      case "numeric" -> NUMERIC;
      case "interval" -> new Notation(Kind.INTERVAL, 0);
      case "citext", "bpchar" -> TEXTUAL;
      case "text", "varchar", "name", "bool", "uuid", "bytea", "money", "oid" -> PLAIN;
      case "date", "time", "timetz", "timestamp", "timestamptz", "inet", "cidr", "macaddr" -> PLAIN;
      case "_int2", "_int4", "_int8", "_text", "_varchar", "_uuid", "_date" -> PLAIN;
      default -> UNKNOWN;
    };
  }

  boolean isSingle() {
    return kind.compareTo(Kind.NUMERIC) < 0;
  }

  /** Whether not even the sign of a zero tells equal values apart. */
  boolean isIdentical() {
    return isSingle() && kind != Kind.FLOAT;
  }

  boolean hasScale() {
    return kind == Kind.WHOLE || kind == Kind.SCALED;
  }

  /** Whether no comparison, whatever the other side's type, tells its spellings apart. */
  boolean comparesByValue() {
    return isNumber() || kind == Kind.INTERVAL;
  }

  private boolean isNumber() {
    return hasScale() || kind == Kind.FLOAT || kind == Kind.NUMERIC;
  }

  /** That of a value which may come from either. */
  Notation or(Notation other) {
    if (kind.compareTo(other.kind) > 0) {
      return other.or(this);
    } else if (equals(other) || kind == Kind.NULL) {
      return other;
    } else if (kind == Kind.UNTYPED) {
      return other.kind == Kind.SCALED ? NUMERIC : other.kind == Kind.FIXED ? UNKNOWN : other;
    } else if (!isNumber() || !other.isNumber()) {
      return UNKNOWN;
    } else if (kind == Kind.FLOAT || other.kind == Kind.FLOAT) {
      return FLOAT;
    }
    return other.kind == Kind.SCALED && width == other.width ? other : NUMERIC;
  }

  /** That of {@code + - * / %}. The scale of a quotient depends on the values. */
  Notation combined(String operator, Notation other) {
    if (!isNumber() || !other.isNumber()) {
      return kind == Kind.INTERVAL && other.comparesByValue() ? this : UNKNOWN;
    } else if (kind == Kind.FLOAT || other.kind == Kind.FLOAT) {
      return FLOAT;
    } else if (kind == Kind.WHOLE && other.kind == Kind.WHOLE) {
      return WHOLE;
    } else if (operator.equals("/") || !hasScale() || !other.hasScale()) {
      return NUMERIC;
    } else if (width < 0 || other.width < 0) {
      return scaled(Math.min(width, other.width));
    }
    return scaled(operator.equals("*") ? width + other.width : Math.max(width, other.width));
  }
}
