package io.dpsub.plan.condition;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the text forms of a column's values compare. */
public enum ValueType {
  NUMBER,
  TIME,
  BOOLEAN,
  TEXT;

  private static final Pattern DATE_AND_TIME =
      Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d):(\\d\\d)(?::(\\d\\d))?)?");
  private static final int LONGEST_NUMBER = 64;

  public static ValueType of(String typeName) {
    return switch (typeName) {
      case "int2", "int4", "int8", "numeric", "float4", "float8", "oid" -> NUMBER;
      case "date", "timestamp", "timestamptz" -> TIME;
      case "bool" -> BOOLEAN;
      default -> TEXT;
    };
  }

  /** A name that is equal for types which the server compares without a cast. */
  public static String family(String typeName) {
    return switch (typeName) {
      case "int2", "int4" -> "int8";
      case "varchar" -> "text";
      default -> typeName;
    };
  }

  /** The value's place on a number line; NaN for text, and for what is no value of this type. */
  public double position(String value) {
    return switch (this) {
      case NUMBER -> number(value);
      case TIME -> seconds(value);
      case BOOLEAN -> value.isEmpty() ? Double.NaN : "tTyY1".indexOf(value.charAt(0)) >= 0 ? 1 : 0;
      case TEXT -> Double.NaN;
    };
  }

  public double[] positions(List<String> values) {
    double[] positions = new double[values.size()];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = position(values.get(i));
    }
    return positions;
  }

  /** Equal for two spellings of one value, as 1.50 and 1.5, or 'ab ' and 'ab' in a char(3). */
  public Object key(String value) {
    double position = position(value);
    return Double.isNaN(position) ? value.stripTrailing() : (Object) position;
  }

  private static double number(String value) {
    try {
      return value.length() > LONGEST_NUMBER ? Double.NaN : Double.parseDouble(value);
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  /** Time zones are ignored: they move a value by less than a histogram can tell. */
  private static double seconds(String value) {
    Matcher parts = DATE_AND_TIME.matcher(value);
    if (!parts.lookingAt()) {
      return Double.NaN;
    }
    try {
      double day =
          (double) LocalDate.of(part(parts, 1), part(parts, 2), part(parts, 3)).toEpochDay();
      return ((day * 24 + part(parts, 4)) * 60 + part(parts, 5)) * 60 + part(parts, 6);
    } catch (DateTimeException e) {
      return Double.NaN;
    }
  }

  private static int part(Matcher parts, int group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
