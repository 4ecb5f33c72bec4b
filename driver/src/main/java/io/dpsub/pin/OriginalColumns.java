package io.dpsub.pin;

import io.dpsub.sql.text.Script;
import io.dpsub.sql.text.StatementText;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgStatement;

/**
 * Asks the server for the columns of the caller's own query, without running it. A rule that puts a
 * column under UNION or CASE keeps its label and type, but not its base table or its precision.
 */
public record OriginalColumns(
    BaseConnection connection, StatementText text, BoundValues values, boolean escapeProcessing) {

  /**
   * The original's columns, or the form's if the server no longer describes the same query.
   *
   * @param untouched whether the form was the last thing sent, so that asking cannot fail
   */
  public ResultSetMetaData orElse(ResultSetMetaData ofForm, boolean untouched) throws SQLException {
    TransactionState state = connection.getTransactionState();
    boolean savepoint = state == TransactionState.OPEN && !untouched;
    if (connection.isClosed()
        || state == TransactionState.FAILED
        || (savepoint && UndoScope.isStandby(connection))) {
      return ofForm;
    }
    Commands commands = new Commands(connection);
    ResultSetMetaData original =
        commands.withoutAutosave(
            () -> savepoint ? describeInSavepoint(commands, ofForm) : describeOr(ofForm));
    return agree(original, ofForm) ? original : ofForm;
  }

  private ResultSetMetaData describeInSavepoint(Commands commands, ResultSetMetaData fallback)
      throws SQLException {
    commands.send(Envelope.SET_SAVEPOINT);
    ResultSetMetaData described = describeOr(fallback);
    if (connection.getTransactionState() == TransactionState.FAILED) {
      new Undo(connection, UndoScope.SAVEPOINT).completely();
    } else {
      commands.send(Envelope.RELEASE_SAVEPOINT);
    }
    return described;
  }

  private ResultSetMetaData describeOr(ResultSetMetaData fallback) {
    // The simple protocol cannot describe, so there the query is planned and gives no row.
    boolean simple = PinnedQuery.usesSimpleProtocol(connection, text.prepared());
    String query = Script.statements(text.body()).get(0);
    String sql = simple ? "SELECT * FROM (" + query + "\n) AS original LIMIT 0" : query;
    int flags =
        QueryExecutor.QUERY_ONESHOT
            | QueryExecutor.QUERY_SUPPRESS_BEGIN
            | (simple ? 0 : QueryExecutor.QUERY_DESCRIBE_ONLY);
    try (Statement opened =
        text.prepared() ? connection.prepareStatement(sql) : connection.createStatement()) {
      PgStatement statement = opened.unwrap(PgStatement.class);
      if (opened instanceof PreparedStatement prepared) {
        int count = values.values().size();
        for (int i = 0; i < count; i++) {
          values.bind(i, prepared, i + 1);
        }
        statement.executeWithFlags(flags);
      } else {
        statement.setEscapeProcessing(escapeProcessing);
        statement.executeWithFlags(sql, flags);
      }
      ResultSet none = statement.getResultSet();
      return none == null ? fallback : none.getMetaData();
    } catch (SQLException e) {
      return fallback;
    }
  }

  private static boolean agree(ResultSetMetaData one, ResultSetMetaData other) throws SQLException {
    if (one.getColumnCount() != other.getColumnCount()) {
      return false;
    }
    for (int i = 1; i <= one.getColumnCount(); i++) {
      if (!one.getColumnLabel(i).equals(other.getColumnLabel(i))
          || one.getColumnType(i) != other.getColumnType(i)
          || isNarrower(other.getPrecision(i), one.getPrecision(i))) {
        return false;
      }
    }
    return true;
  }

  /** Planning can fold a CASE into one arm with its length, which only a query that ran shows. */
  private static boolean isNarrower(int precision, int than) {
    return precision != 0 && (than == 0 || precision < than);
  }
}
