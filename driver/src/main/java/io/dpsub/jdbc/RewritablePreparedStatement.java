package io.dpsub.jdbc;

import io.dpsub.jdbc.session.EffectScanner;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A prepared statement that may be worth rewriting. */
final class RewritablePreparedStatement extends RecordingPreparedStatement {
  private final String sql;

  RewritablePreparedStatement(DpsubConnection connection, PreparedStatement prepared, String sql)
      throws SQLException {
    super(connection, prepared, EffectScanner.effectOf(sql));
    this.sql = sql;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return present(
        consider(sql, effect, parameters, JdbcCall.Returns.ROWS, prepared::executeQuery));
  }

  @Override
  public boolean execute() throws SQLException {
    return consider(sql, effect, parameters, JdbcCall.Returns.EITHER, prepared::execute);
  }

  @Override
  public int executeUpdate() throws SQLException {
    return consider(sql, effect, parameters, JdbcCall.Returns.COUNT, prepared::executeUpdate);
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return consider(
        sql, effect, parameters, JdbcCall.Returns.LARGE_COUNT, prepared::executeLargeUpdate);
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    // As with pgjdbc, open rows save describing the statement.
    ResultSet rows = currentSubstitute();
    return rows == null || rows.isClosed()
        ? ExplainDpsub.columns(this, sql, prepared.getMetaData())
        : rows.getMetaData();
  }
}
