package io.dpsub.pin;

import io.dpsub.sql.text.RewrittenSql;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/**
 * A value that {@code CAST(text AS type)} gives back in the same session.
 *
 * @param type as SQL writes it. It is {@link #UNKNOWN} only in the simple protocol, where pgjdbc
 *     cannot ask which type the server gives to an untyped value
 * @param text null for NULL
 */
public record TypedText(String type, @Nullable String text) {
  public static final String UNKNOWN = "unknown";

  private static final int VALUES_PER_CALL = 200;

  static List<TypedText> of(Connection connection, Binder binder, RewrittenSql query)
      throws SQLException {
    int count = binder.values().size();
    List<TypedText> typed = new ArrayList<>();
    while (typed.size() < count) {
      typed.addAll(
          echo(connection, binder, typed.size(), Math.min(count - typed.size(), VALUES_PER_CALL)));
    }
    if (typed.stream().anyMatch(value -> value.type().equals(UNKNOWN))
        && !PinnedQuery.usesSimpleProtocol(connection.unwrap(BaseConnection.class), true)) {
      resolve(connection, binder, query, typed);
    }
    return List.copyOf(typed);
  }

  private static List<TypedText> echo(Connection connection, Binder binder, int first, int count)
      throws SQLException {
    String sql =
        IntStream.range(0, count)
            .mapToObj(TypedText::echoOfOne)
            .collect(Collectors.joining(" UNION ALL ", "", " ORDER BY 1"));
    List<TypedText> typed = new ArrayList<>();
    try (PreparedStatement echo = connection.prepareStatement(sql)) {
      for (int i = 0; i < count; i++) {
        binder.bind(first + i, echo, i + 1);
      }
      ResultSet rows = echo.executeQuery();
      while (rows.next()) {
        // Here the server takes a value without a type for text.
        String type = rows.getString(2);
        typed.add(new TypedText(type.equals("text") ? UNKNOWN : type, rows.getString(3)));
      }
    }
    return typed;
  }

  /** A modifier of -1 gives bpchar and "bit", where character and bit would mean a length of 1. */
  private static String echoOfOne(int index) {
    return "SELECT "
        + index
        + ", pg_catalog.format_type(pg_catalog.pg_typeof(v), -1),"
        + " CASE pg_catalog.num_nulls(v) WHEN 0 THEN pg_catalog.concat(v) END"
        + " FROM (SELECT ?) AS t(v)";
  }

  private static void resolve(
      Connection connection, Binder binder, RewrittenSql query, List<TypedText> typed)
      throws SQLException {
    List<Integer> order = query.parameterOrder();
    try (PreparedStatement described = connection.prepareStatement(query.text())) {
      for (int i = 0; i < order.size(); i++) {
        binder.bind(order.get(i), described, i + 1);
      }
      ParameterMetaData markers = described.getParameterMetaData();
      for (int i = 0; i < order.size(); i++) {
        TypedText value = typed.get(order.get(i));
        if (value.type().equals(UNKNOWN)) {
          // pgjdbc quotes only the names that it qualifies.
          String name = markers.getParameterTypeName(i + 1);
          String type =
              name.startsWith("\"")
                  ? name
                  : connection.unwrap(BaseConnection.class).escapeIdentifier(name);
          typed.set(order.get(i), new TypedText(type, value.text()));
        }
      }
    }
  }

  /** The text is user data. */
  @Override
  public String toString() {
    return type;
  }
}
