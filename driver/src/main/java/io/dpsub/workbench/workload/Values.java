package io.dpsub.workbench.workload;

import io.dpsub.workbench.InputRefused;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGobject;

/** Parameter values as people type them, and as JDBC binds them. */
public final class Values {
  private static final Pattern VALUE = Pattern.compile("'(?:[^']|'')*+'|[^\\h,]+");
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d{1,18}");
  private static final Pattern DECIMAL = Pattern.compile("[+-]?\\d*\\.?\\d+");
  private static final Pattern MARKER = Pattern.compile("\\$(\\d{1,5})");
  private static final String INDETERMINATE_TYPE = "42P18";
  private static final Set<String> TEXT_TYPES = Set.of("text", "varchar");

  /** Like a quoted literal in SQL, it takes the type that its place in the query calls for. */
  private record Untyped(String text) {}

  private Values() {}

  /** Reads values between spaces or commas: numbers, {@code 'text'}, true, false and NULL. */
  static List<@Nullable Object> parse(String line, Function<String, InputRefused> refusal) {
    List<@Nullable Object> values = new ArrayList<>();
    for (String word : VALUE.matcher(line).results().map(r -> r.group()).toList()) {
      if (word.chars().filter(c -> c == '\'').count() % 2 != 0) {
        throw refusal.apply("a quote among the parameters is never closed");
      }
      values.add(value(word));
    }
    return values;
  }

  private static @Nullable Object value(String word) {
    if (INTEGER.matcher(word).matches()) {
      long number = Long.parseLong(word);
      return number == (int) number ? (Object) (int) number : (Object) number;
    }
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "null" -> null;
      case "true" -> true;
      case "false" -> false;
      default ->
          DECIMAL.matcher(word).matches() ? new BigDecimal(word) : new Untyped(unquoted(word));
    };
  }

  public static List<@Nullable Object> untyped(List<String> texts) {
    List<@Nullable Object> values = new ArrayList<>();
    texts.forEach(text -> values.add(new Untyped(text)));
    return values;
  }

  static String unquoted(String word) {
    return word.length() > 1 && word.startsWith("'") && word.endsWith("'")
        ? word.substring(1, word.length() - 1).replace("''", "'")
        : word;
  }

  public static WorkloadQuery asStrings(WorkloadQuery query) {
    List<@Nullable Object> values = new ArrayList<>(query.values());
    values.replaceAll(value -> value instanceof Untyped untyped ? untyped.text() : value);
    return query.withValues(values);
  }

  /**
   * Gives untyped values the types that the server infers. Nothing is executed, unless the
   * connection uses the simple protocol.
   */
  public static WorkloadQuery typed(WorkloadQuery query, Connection connection) {
    try {
      return described(query, connection);
    } catch (SQLException e) {
      // The query will fail again when it is run, and be reported then.
      return asStrings(query);
    }
  }

  private static WorkloadQuery described(WorkloadQuery query, Connection connection)
      throws SQLException {
    List<@Nullable Object> values = new ArrayList<>(query.values());
    if (values.stream().noneMatch(Untyped.class::isInstance)) {
      return query;
    }
    try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
      for (int i = 0; i < values.size(); i++) {
        if (values.get(i) instanceof Untyped) {
          statement.setNull(i + 1, Types.OTHER);
        } else {
          statement.setObject(i + 1, values.get(i));
        }
      }
      ParameterMetaData types = statement.getParameterMetaData();
      for (int i = 0; i < values.size(); i++) {
        if (values.get(i) instanceof Untyped untyped) {
          values.set(i, typed(untyped.text(), types.getParameterTypeName(i + 1)));
        }
      }
    } catch (SQLException e) {
      // Where its place calls for no type, as in "? IS NULL", the server names the parameter.
      Matcher named = MARKER.matcher(String.valueOf(e.getMessage()));
      int index =
          INDETERMINATE_TYPE.equals(e.getSQLState()) && named.find()
              ? Integer.parseInt(named.group(1)) - 1
              : -1;
      if (index < 0 || index >= values.size() || !(values.get(index) instanceof Untyped untyped)) {
        throw e;
      }
      values.set(index, untyped.text());
      return described(query.withValues(values), connection);
    }
    return query.withValues(values);
  }

  private static Object typed(String text, String type) throws SQLException {
    if (TEXT_TYPES.contains(type)) {
      return text;
    }
    if (type.matches("int[248]") && INTEGER.matcher(text).matches()) {
      return Objects.requireNonNull(value(text));
    }
    PGobject value = new PGobject();
    value.setType(type);
    value.setValue(text);
    return value;
  }
}
