package io.dpsub.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.Tuple;
import org.postgresql.jdbc.PgStatement;

/** Plain delegation of a statement's settings and of pgjdbc's own methods. */
abstract class ForwardingStatement extends ForwardingWrapper implements BaseStatement {
  final Statement statement;
  final PgStatement driverStatement;

  ForwardingStatement(Statement statement) throws SQLException {
    super(statement);
    this.statement = statement;
    this.driverStatement =
        statement instanceof PgStatement own ? own : statement.unwrap(PgStatement.class);
  }

  @Override
  public int getMaxFieldSize() throws SQLException {
    return statement.getMaxFieldSize();
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    statement.setMaxFieldSize(bytes);
  }

  @Override
  public int getMaxRows() throws SQLException {
    return statement.getMaxRows();
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    statement.setMaxRows(rows);
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    return statement.getQueryTimeout();
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    statement.setQueryTimeout(seconds);
  }

  @Override
  public SQLWarning getWarnings() throws SQLException {
    return statement.getWarnings();
  }

  @Override
  public void clearWarnings() throws SQLException {
    statement.clearWarnings();
  }

  @Override
  public void setCursorName(String name) throws SQLException {
    statement.setCursorName(name);
  }

  @Override
  public int getUpdateCount() throws SQLException {
    return statement.getUpdateCount();
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    statement.setFetchDirection(direction);
  }

  @Override
  public int getFetchDirection() throws SQLException {
    return statement.getFetchDirection();
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    statement.setFetchSize(rows);
  }

  @Override
  public int getFetchSize() throws SQLException {
    return statement.getFetchSize();
  }

  @Override
  public int getResultSetConcurrency() throws SQLException {
    return statement.getResultSetConcurrency();
  }

  @Override
  public int getResultSetType() throws SQLException {
    return statement.getResultSetType();
  }

  @Override
  public void clearBatch() throws SQLException {
    statement.clearBatch();
  }

  @Override
  public int getResultSetHoldability() throws SQLException {
    return statement.getResultSetHoldability();
  }

  @Override
  public boolean isClosed() throws SQLException {
    return statement.isClosed();
  }

  @Override
  public void setPoolable(boolean enabled) throws SQLException {
    statement.setPoolable(enabled);
  }

  @Override
  public boolean isPoolable() throws SQLException {
    return statement.isPoolable();
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    statement.closeOnCompletion();
  }

  @Override
  public boolean isCloseOnCompletion() throws SQLException {
    return statement.isCloseOnCompletion();
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    return statement.getLargeUpdateCount();
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    statement.setLargeMaxRows(rows);
  }

  @Override
  public long getLargeMaxRows() throws SQLException {
    return statement.getLargeMaxRows();
  }

  @Override
  public String enquoteLiteral(String literal) throws SQLException {
    return statement.enquoteLiteral(literal);
  }

  @Override
  public String enquoteIdentifier(String name, boolean always) throws SQLException {
    return statement.enquoteIdentifier(name, always);
  }

  @Override
  public boolean isSimpleIdentifier(String name) throws SQLException {
    return statement.isSimpleIdentifier(name);
  }

  @Override
  public String enquoteNCharLiteral(String literal) throws SQLException {
    return statement.enquoteNCharLiteral(literal);
  }

  @Override
  public long getLastOID() throws SQLException {
    return driverStatement.getLastOID();
  }

  @Deprecated
  @Override
  public void setUseServerPrepare(boolean enabled) throws SQLException {
    driverStatement.setUseServerPrepare(enabled);
  }

  @Override
  public boolean isUseServerPrepare() {
    return driverStatement.isUseServerPrepare();
  }

  @Override
  public void setPrepareThreshold(int threshold) throws SQLException {
    driverStatement.setPrepareThreshold(threshold);
  }

  @Override
  public int getPrepareThreshold() {
    return driverStatement.getPrepareThreshold();
  }

  @Override
  public void setAdaptiveFetch(boolean enabled) {
    driverStatement.setAdaptiveFetch(enabled);
  }

  @Override
  public boolean getAdaptiveFetch() {
    return driverStatement.getAdaptiveFetch();
  }

  @Override
  public ResultSet createDriverResultSet(Field[] columns, List<Tuple> rows) throws SQLException {
    return driverStatement.createDriverResultSet(columns, rows);
  }

  @Override
  public ResultSet createResultSet(
      Query query, Field[] columns, List<Tuple> rows, ResultCursor cursor) throws SQLException {
    return driverStatement.createResultSet(query, columns, rows, cursor);
  }

  @Override
  public boolean executeWithFlags(int flags) throws SQLException {
    return driverStatement.executeWithFlags(flags);
  }
}
