package io.dpsub.it.outcome;

import java.sql.Connection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query as its caller sends it.
 *
 * @param parameters null for a plain statement
 */
public record SentQuery(String sql, @Nullable List<?> parameters) {
  public static SentQuery plain(String sql) {
    return new SentQuery(sql, null);
  }

  public SentQuery withSql(String other) {
    return new SentQuery(other, parameters);
  }

  public Outcome on(Connection connection) {
    return Outcome.of(connection, this, 0);
  }

  @Override
  public String toString() {
    return parameters == null ? sql : sql + "  -- " + parameters;
  }
}
