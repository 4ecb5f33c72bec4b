package io.dpsub.it.jdbc;

import io.dpsub.advisor.Advisor;
import java.lang.reflect.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/** Everything that a caller saw on one connection, as lines that can be compared. */
final class Transcript {
  interface Observation {
    @Nullable Object get() throws Exception;
  }

  interface Action {
    void run() throws Exception;
  }

  final List<String> lines = new ArrayList<>();

  /** Notes a call's result or its exception; a result set is read to its end. */
  void see(String label, Observation observation) {
    String seen;
    try {
      seen = describe(observation.get());
    } catch (Exception e) {
      seen = "threw " + describe(e);
    }
    // pgjdbc numbers its portals and statements, and ours take numbers too.
    lines.add(label + ": " + seen.replaceAll("\\b[CS]_\\d+", "#"));
  }

  void act(String label, Action action) {
    see(
        label,
        () -> {
          action.run();
          return "done";
        });
  }

  /** Lets the search for plans finish, so that a short scene gets as far as trials. */
  void awaitPlans(Connection connection) {
    see(
        "planned",
        () ->
            !connection.isWrapperFor(Advisor.class)
                || connection.unwrap(Advisor.class).awaitIdle(Duration.ofMinutes(1)));
  }

  /** Notes what can be asked of a statement without changing it. */
  void state(Statement statement) {
    see("closed", statement::isClosed);
    see("update count", statement::getUpdateCount);
    see("large update count", statement::getLargeUpdateCount);
    see("has rows", () -> statement.getResultSet() != null);
    see("warnings", () -> describe(statement.getWarnings()));
  }

  /** Notes what the driver must leave as it found it. */
  void session(Connection connection) {
    see("transaction", () -> connection.unwrap(BaseConnection.class).getTransactionState());
    see("connection warnings", () -> describe(connection.getWarnings()));
    see(
        "settings",
        () -> {
          try (Statement statement = connection.createStatement()) {
            return describe(
                statement.executeQuery(
                    "SELECT concat_ws(' ', current_setting('join_collapse_limit'), current_setting('jit'),"
                        + " current_setting('enable_nestloop'), current_setting('enable_mergejoin'),"
                        + " current_setting('statement_timeout'))"));
          }
        });
  }

  private static String describe(@Nullable Exception error) {
    if (error instanceof SQLException sql) {
      // The place at which a timeout struck is chance.
      String message =
          "57014".equals(sql.getSQLState())
              ? sql.getMessage().lines().findFirst().orElse("")
              : sql.getMessage();
      // How often autosave repeats this error depends on which texts the server has prepared.
      SQLException next = "25P02".equals(sql.getSQLState()) ? null : sql.getNextException();
      return String.join(
          " ", sql.getClass().getSimpleName(), sql.getSQLState(), message, "then", describe(next));
    }
    return error == null ? "nothing" : error.getClass().getSimpleName();
  }

  private static String describe(@Nullable Object value) throws SQLException {
    if (value instanceof ResultSet rows) {
      StringJoiner text = new StringJoiner("; ").add(describe(rows.getMetaData()));
      while (rows.next()) {
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          text.add(describe(rows.getObject(i)));
        }
      }
      return text.toString();
    } else if (value instanceof ResultSetMetaData columns) {
      StringJoiner text = new StringJoiner(", ");
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        text.add(
            columns.getColumnLabel(i)
                + " "
                + columns.getColumnType(i)
                + " "
                + columns.getPrecision(i));
      }
      return text.toString();
    } else if (value instanceof java.sql.Array array) {
      return describe(array.getArray());
    } else if (value != null && value.getClass().isArray()) {
      StringJoiner text = new StringJoiner(",", "[", "]");
      for (int i = 0; i < Array.getLength(value); i++) {
        text.add(describe(Array.get(value, i)));
      }
      return text.toString();
    }
    return String.valueOf(value);
  }
}
