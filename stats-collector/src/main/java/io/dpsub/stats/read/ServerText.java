package io.dpsub.stats.read;

import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Fetches users' text from any database. One in SQL_ASCII holds whatever bytes it was given, and
 * fails a query that would send any that are not UTF-8. There such text travels as bytea.
 */
public final class ServerText {
  private static final char REPLACEMENT = '\uFFFD';

  private final boolean anyBytes;

  public ServerText(Connection connection) throws SQLException {
    anyBytes =
        "SQL_ASCII"
            .equals(connection.unwrap(PGConnection.class).getParameterStatus("server_encoding"));
  }

  /** The select item for a text expression, to be read with {@link #orNull}. */
  public String item(String expression) {
    return anyBytes ? "pg_catalog.convert_to((" + expression + ")::text, 'SQL_ASCII')" : expression;
  }

  /** Bytes that are not UTF-8 become the replacement character. */
  public static @Nullable String orNull(ResultSet row, int column) throws SQLException {
    byte[] bytes = row.getBytes(column);
    return bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
  }

  static @Nullable String orNull(ResultSet row, String column) throws SQLException {
    return orNull(row, row.findColumn(column));
  }

  static String text(ResultSet row, String column) throws SQLException {
    return Objects.requireNonNull(orNull(row, column));
  }

  /** The elements of an array of such items. */
  static List<String> texts(ResultSet row, String column) throws SQLException {
    List<String> texts = new ArrayList<>();
    for (Object element : (Object[]) row.getArray(column).getArray()) {
      texts.add(
          element instanceof byte[] bytes
              ? new String(bytes, StandardCharsets.UTF_8)
              : (String) element);
    }
    return List.copyOf(texts);
  }

  /** Whether some of the text may have been lost, so that a name in it finds nothing. */
  static boolean isMangled(String text) {
    return text.indexOf(REPLACEMENT) >= 0;
  }
}
