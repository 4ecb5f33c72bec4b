package io.dpsub.jdbc;

import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.jdbc.session.SessionEffect;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.SqlAction;
import io.dpsub.sql.text.Reason;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Gives each parameter to pgjdbc, whose checks and errors thus stay its own, and records it. */
class DpsubPreparedStatement extends DpsubStatement implements PreparedStatement {
  private final PreparedStatement prepared;
  private final ScannedText text;
  private final @Nullable Reason leftAlone;
  private final Parameters parameters;

  /** With no reason to leave it alone, it may be worth rewriting. */
  DpsubPreparedStatement(
      DpsubConnection connection,
      PreparedStatement prepared,
      ScannedText text,
      @Nullable Reason leftAlone,
      Parameters parameters)
      throws SQLException {
    super(connection, prepared);
    this.prepared = prepared;
    this.text = text;
    this.leftAlone = leftAlone;
    this.parameters = parameters;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return results.present(run(JdbcInvocation.Returns.ROWS, prepared::executeQuery));
  }

  @Override
  public boolean execute() throws SQLException {
    return run(JdbcInvocation.Returns.EITHER, prepared::execute);
  }

  @Override
  public int executeUpdate() throws SQLException {
    return run(JdbcInvocation.Returns.COUNT, prepared::executeUpdate);
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return run(JdbcInvocation.Returns.LARGE_COUNT, prepared::executeLargeUpdate);
  }

  private <T> T run(JdbcInvocation.Returns<T> returns, SqlAction<T> original) throws SQLException {
    if (leftAlone == null) {
      return consider(text, parameters, returns, original);
    }
    SessionEffect effect = text.effect();
    return pass(
        leftAlone, effect.needsValues() ? effect.with(parameters.values()) : effect, original);
  }

  @Override
  public boolean executeWithFlags(int flags) throws SQLException {
    return pass(
        Reason.UNSUPPORTED_CALL, text.effect(), () -> driverStatement.executeWithFlags(flags));
  }

  @Override
  SessionEffect takeBatchEffect() {
    // A batch may be empty, so nothing is certain to have been set.
    return text.effect().and(text.effect());
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    // As with pgjdbc, open rows save describing the statement.
    ResultSet rows = results.currentSubstitute();
    if (rows != null && !rows.isClosed()) {
      return rows.getMetaData();
    }
    ResultSetMetaData described = prepared.getMetaData();
    return leftAlone == null ? ExplainDpsub.columns(this, text.sql(), described) : described;
  }

  private void set(int index, @Nullable Object value, BoundValues.Setter setter)
      throws SQLException {
    parameters.set(prepared, index, value, setter);
  }

  private <V> void setMutable(int index, @Nullable V value, Parameters.ValueSetter<V> setter)
      throws SQLException {
    parameters.setMutable(prepared, index, value, setter);
  }

  @Override
  public void setNull(int index, int sqlType) throws SQLException {
    set(index, null, (to, at) -> to.setNull(at, sqlType));
    parameters.declare(index, sqlType);
  }

  @Override
  public void setNull(int index, int sqlType, String typeName) throws SQLException {
    set(index, null, (to, at) -> to.setNull(at, sqlType, typeName));
  }

  @Override
  public void setBoolean(int index, boolean value) throws SQLException {
    set(index, value, (to, at) -> to.setBoolean(at, value));
  }

  @Override
  public void setByte(int index, byte value) throws SQLException {
    set(index, value, (to, at) -> to.setByte(at, value));
  }

  @Override
  public void setShort(int index, short value) throws SQLException {
    set(index, value, (to, at) -> to.setShort(at, value));
  }

  @Override
  public void setInt(int index, int value) throws SQLException {
    set(index, value, (to, at) -> to.setInt(at, value));
  }

  @Override
  public void setLong(int index, long value) throws SQLException {
    set(index, value, (to, at) -> to.setLong(at, value));
  }

  @Override
  public void setFloat(int index, float value) throws SQLException {
    set(index, value, (to, at) -> to.setFloat(at, value));
  }

  @Override
  public void setDouble(int index, double value) throws SQLException {
    set(index, value, (to, at) -> to.setDouble(at, value));
  }

  @Override
  public void setBigDecimal(int index, BigDecimal value) throws SQLException {
    set(index, value, (to, at) -> to.setBigDecimal(at, value));
  }

  @Override
  public void setString(int index, String value) throws SQLException {
    set(index, value, (to, at) -> to.setString(at, value));
    if (value == null) {
      parameters.declare(index, Types.VARCHAR);
    }
  }

  @Override
  public void setBytes(int index, byte[] value) throws SQLException {
    setMutable(index, value, PreparedStatement::setBytes);
  }

  @Override
  public void setDate(int index, Date value) throws SQLException {
    setMutable(index, value, PreparedStatement::setDate);
  }

  @Override
  public void setTime(int index, Time value) throws SQLException {
    setMutable(index, value, PreparedStatement::setTime);
  }

  @Override
  public void setTimestamp(int index, Timestamp value) throws SQLException {
    setMutable(index, value, PreparedStatement::setTimestamp);
  }

  @Override
  public void setArray(int index, Array value) throws SQLException {
    setMutable(index, value, PreparedStatement::setArray);
  }

  @Override
  public void setBlob(int index, Blob value) throws SQLException {
    setMutable(index, value, PreparedStatement::setBlob);
  }

  @Override
  public void setClob(int index, Clob value) throws SQLException {
    setMutable(index, value, PreparedStatement::setClob);
  }

  @Override
  public void setSQLXML(int index, SQLXML value) throws SQLException {
    setMutable(index, value, PreparedStatement::setSQLXML);
  }

  @Override
  public void setDate(int index, Date value, Calendar calendar) throws SQLException {
    Calendar zone = parameters.kept(calendar);
    setMutable(index, value, (to, at, copy) -> to.setDate(at, copy, zone));
  }

  @Override
  public void setTime(int index, Time value, Calendar calendar) throws SQLException {
    Calendar zone = parameters.kept(calendar);
    setMutable(index, value, (to, at, copy) -> to.setTime(at, copy, zone));
  }

  @Override
  public void setTimestamp(int index, Timestamp value, Calendar calendar) throws SQLException {
    Calendar zone = parameters.kept(calendar);
    setMutable(index, value, (to, at, copy) -> to.setTimestamp(at, copy, zone));
  }

  @Override
  public void setObject(int index, Object value) throws SQLException {
    setMutable(index, value, PreparedStatement::setObject);
  }

  @Override
  public void setObject(int index, Object value, int sqlType) throws SQLException {
    setMutable(index, value, (to, at, copy) -> to.setObject(at, copy, sqlType));
    parameters.declare(index, sqlType);
  }

  @Override
  public void setObject(int index, Object value, int sqlType, int scale) throws SQLException {
    setMutable(index, value, (to, at, copy) -> to.setObject(at, copy, sqlType, scale));
    parameters.declare(index, sqlType);
  }

  @Override
  public void setObject(int index, Object value, SQLType sqlType) throws SQLException {
    setMutable(index, value, (to, at, copy) -> to.setObject(at, copy, sqlType));
  }

  @Override
  public void setObject(int index, Object value, SQLType sqlType, int scale) throws SQLException {
    setMutable(index, value, (to, at, copy) -> to.setObject(at, copy, sqlType, scale));
  }

  @Override
  public void setAsciiStream(int index, InputStream value, int length) throws SQLException {
    parameters.setStream(
        prepared, index, value, length, (to, at, copy) -> to.setAsciiStream(at, copy, length));
  }

  @Deprecated
  @Override
  public void setUnicodeStream(int index, InputStream value, int length) throws SQLException {
    parameters.setStream(
        prepared, index, value, length, (to, at, copy) -> to.setUnicodeStream(at, copy, length));
  }

  @Override
  public void setBinaryStream(int index, InputStream value, int length) throws SQLException {
    parameters.setStream(
        prepared, index, value, length, (to, at, copy) -> to.setBinaryStream(at, copy, length));
  }

  @Override
  public void setBinaryStream(int index, InputStream value, long length) throws SQLException {
    parameters.setStream(
        prepared, index, value, length, (to, at, copy) -> to.setBinaryStream(at, copy, length));
  }

  @Override
  public void setBinaryStream(int index, InputStream value) throws SQLException {
    parameters.setStream(prepared, index, value, -1, PreparedStatement::setBinaryStream);
  }

  @Override
  public void setCharacterStream(int index, Reader value, int length) throws SQLException {
    parameters.setReader(
        prepared, index, value, (to, at, copy) -> to.setCharacterStream(at, copy, length));
  }

  @Override
  public void setCharacterStream(int index, Reader value) throws SQLException {
    parameters.setReader(prepared, index, value, PreparedStatement::setCharacterStream);
  }

  @Override
  public void setBlob(int index, InputStream value) throws SQLException {
    setMutable(index, value, PreparedStatement::setBlob);
  }

  @Override
  public void setBlob(int index, InputStream value, long length) throws SQLException {
    setMutable(index, value, (to, at, copy) -> to.setBlob(at, copy, length));
  }

  @Override
  public void clearParameters() throws SQLException {
    prepared.clearParameters();
    parameters.clear();
  }

  @Override
  public void addBatch() throws SQLException {
    prepared.addBatch();
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    return prepared.getParameterMetaData();
  }

  // pgjdbc refuses the remaining setters.

  @Override
  public void setRef(int index, Ref value) throws SQLException {
    prepared.setRef(index, value);
  }

  @Override
  public void setURL(int index, URL value) throws SQLException {
    prepared.setURL(index, value);
  }

  @Override
  public void setRowId(int index, RowId value) throws SQLException {
    prepared.setRowId(index, value);
  }

  @Override
  public void setNString(int index, String value) throws SQLException {
    prepared.setNString(index, value);
  }

  @Override
  public void setNCharacterStream(int index, Reader value, long length) throws SQLException {
    prepared.setNCharacterStream(index, value, length);
  }

  @Override
  public void setNClob(int index, NClob value) throws SQLException {
    prepared.setNClob(index, value);
  }

  @Override
  public void setClob(int index, Reader value, long length) throws SQLException {
    prepared.setClob(index, value, length);
  }

  @Override
  public void setNClob(int index, Reader value, long length) throws SQLException {
    prepared.setNClob(index, value, length);
  }

  @Override
  public void setAsciiStream(int index, InputStream value, long length) throws SQLException {
    prepared.setAsciiStream(index, value, length);
  }

  @Override
  public void setCharacterStream(int index, Reader value, long length) throws SQLException {
    prepared.setCharacterStream(index, value, length);
  }

  @Override
  public void setAsciiStream(int index, InputStream value) throws SQLException {
    prepared.setAsciiStream(index, value);
  }

  @Override
  public void setNCharacterStream(int index, Reader value) throws SQLException {
    prepared.setNCharacterStream(index, value);
  }

  @Override
  public void setClob(int index, Reader value) throws SQLException {
    prepared.setClob(index, value);
  }

  @Override
  public void setNClob(int index, Reader value) throws SQLException {
    prepared.setNClob(index, value);
  }
}
