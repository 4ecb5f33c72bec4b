package io.dpsub.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/** A prepared statement that may be a join worth rewriting. */
final class PreparedJoin extends RecordingPreparedStatement {
  private final JoinText text;

  PreparedJoin(DpsubConnection connection, PreparedStatement prepared, JoinText text)
      throws SQLException {
    super(connection, prepared, text.effect());
    this.text = text;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return present(join(text, parameters, JdbcCall.Returns.ROWS, prepared::executeQuery));
  }

  @Override
  public boolean execute() throws SQLException {
    return join(text, parameters, JdbcCall.Returns.EITHER, prepared::execute);
  }

  @Override
  public int executeUpdate() throws SQLException {
    return join(text, parameters, JdbcCall.Returns.COUNT, prepared::executeUpdate);
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return join(text, parameters, JdbcCall.Returns.LARGE_COUNT, prepared::executeLargeUpdate);
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    // As with pgjdbc, open rows save describing the statement.
    ResultSet rows = currentSubstitute();
    return rows == null || rows.isClosed() ? prepared.getMetaData() : rows.getMetaData();
  }
}
