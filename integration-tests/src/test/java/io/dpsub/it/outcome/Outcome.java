package io.dpsub.it.outcome;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.postgresql.PGResultSetMetaData;

/**
 * What one query gave: its columns and rows, or its error.
 *
 * @param columns each column's label and type, then its precision, origin and nullability
 * @param error the SQLSTATE and the whole message, with its position; empty if there was none
 */
public record Outcome(List<String> columns, List<String> rows, String error) {
  /** Runs the query as a plain statement. */
  public static Outcome of(Connection connection, String sql) {
    return upTo(0, connection, sql);
  }

  /** Runs the query as a prepared statement. A null parameter is bound as an integer. */
  public static Outcome of(Connection connection, String sql, List<?> parameters) {
    return upTo(0, connection, sql, parameters);
  }

  /** A plain statement with a limit on its rows; zero is none. */
  public static Outcome upTo(int maxRows, Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(maxRows);
      return read(statement.executeQuery(sql));
    } catch (SQLException e) {
      return failure(e);
    }
  }

  /** A prepared statement with a limit on its rows; zero is none. */
  public static Outcome upTo(int maxRows, Connection connection, String sql, List<?> parameters) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setMaxRows(maxRows);
      return read(bind(statement, parameters).executeQuery());
    } catch (SQLException e) {
      return failure(e);
    }
  }

  public static Outcome of(Connection connection, SentQuery query, int maxRows) {
    return query.parameters() == null
        ? upTo(maxRows, connection, query.sql())
        : upTo(maxRows, connection, query.sql(), query.parameters());
  }

  /** The columns alone, as the server has them before it plans. */
  static Outcome described(Connection connection, SentQuery query) {
    try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
      List<?> parameters = Objects.requireNonNullElse(query.parameters(), List.of());
      return new Outcome(columns(bind(statement, parameters).getMetaData()), List.of(), "");
    } catch (SQLException e) {
      return failure(e);
    }
  }

  /** Of a text with two queries, the outcome of the second. */
  static Outcome ofSecond(Connection connection, SentQuery queries) {
    try (Statement statement = execute(connection, queries)) {
      statement.getMoreResults();
      return read(statement.getResultSet());
    } catch (SQLException e) {
      return failure(e);
    }
  }

  /** The caller closes the statement. */
  static Statement execute(Connection connection, SentQuery query) throws SQLException {
    List<?> parameters = query.parameters();
    Statement statement =
        parameters == null
            ? connection.createStatement()
            : connection.prepareStatement(query.sql());
    try {
      if (parameters == null) {
        statement.execute(query.sql());
      } else {
        bind((PreparedStatement) statement, parameters).execute();
      }
      return statement;
    } catch (SQLException e) {
      statement.close();
      throw e;
    }
  }

  private static PreparedStatement bind(PreparedStatement statement, List<?> parameters)
      throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i) == null) {
        statement.setNull(i + 1, Types.INTEGER);
      } else {
        statement.setObject(i + 1, parameters.get(i));
      }
    }
    return statement;
  }

  public boolean failed() {
    return !error.isEmpty();
  }

  /** A division by zero, a subquery with two rows, or a cast of a value that is no literal. */
  public boolean failedOnRow() {
    return error.startsWith("22012")
        || error.startsWith("21000")
        || (error.startsWith("22P02") && !error.contains("Position:"));
  }

  public boolean timedOut() {
    return error.startsWith("57014");
  }

  /** As {@link #columns}, but the precision of one that has no origin depends on the plan. */
  public List<String> origins() {
    return columns.stream().map(column -> column.replaceFirst("\\([-\\d,]+\\) \\.$", "")).toList();
  }

  public List<String> labelsAndTypes() {
    return columns.stream().map(column -> column.substring(0, column.lastIndexOf('('))).toList();
  }

  List<String> modifiedTypes() {
    return columns.stream().map(column -> column.substring(0, column.lastIndexOf(')'))).toList();
  }

  /** The same with sorted rows, to compare answers that have no order of their own. */
  public Outcome unordered() {
    return new Outcome(columns, rows.stream().sorted().toList(), error);
  }

  @Override
  public String toString() {
    List<String> first = rows.subList(0, Math.min(rows.size(), 12));
    return failed() ? error : columns + ", " + rows.size() + " rows " + first;
  }

  public static Outcome failure(SQLException e) {
    return new Outcome(List.of(), List.of(), e.getSQLState() + " " + e.getMessage());
  }

  public static Outcome read(ResultSet result) throws SQLException {
    List<String> columns = columns(result.getMetaData());
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 1; i <= columns.size(); i++) {
        row.add(result.getString(i));
      }
      rows.add(row.toString());
    }
    return new Outcome(columns, rows, "");
  }

  private static List<String> columns(ResultSetMetaData metadata) throws SQLException {
    List<String> columns = new ArrayList<>();
    for (int i = 1; i <= metadata.getColumnCount(); i++) {
      columns.add(describe(metadata, i));
    }
    return columns;
  }

  private static String describe(ResultSetMetaData metadata, int column) throws SQLException {
    PGResultSetMetaData origin = metadata.unwrap(PGResultSetMetaData.class);
    return metadata.getColumnLabel(column)
        + (" " + metadata.getColumnTypeName(column))
        + ("(" + metadata.getPrecision(column) + "," + metadata.getScale(column) + ")")
        + (" " + origin.getBaseTableName(column) + "." + origin.getBaseColumnName(column))
        + (metadata.isNullable(column) == ResultSetMetaData.columnNoNulls ? " not null" : "");
  }
}
