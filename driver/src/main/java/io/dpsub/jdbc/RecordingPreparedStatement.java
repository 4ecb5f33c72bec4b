package io.dpsub.jdbc;

import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.jdbc.session.SessionEffect;
import io.dpsub.pin.BoundValues;
import io.dpsub.sql.text.Reason;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/**
 * Gives each parameter to pgjdbc, whose checks and errors thus stay its own, and records the call.
 * The setters that are not here are those that pgjdbc refuses.
 */
abstract class RecordingPreparedStatement extends DpsubPreparedStatement {
  final Parameters parameters = new Parameters();

  RecordingPreparedStatement(
      DpsubConnection connection, PreparedStatement prepared, SessionEffect effect)
      throws SQLException {
    super(connection, prepared, effect, Reason.UNSUPPORTED_CALL);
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
    Calendar zone = calendar == null ? null : (Calendar) calendar.clone();
    setMutable(index, value, (to, at, copy) -> to.setDate(at, copy, zone));
  }

  @Override
  public void setTime(int index, Time value, Calendar calendar) throws SQLException {
    Calendar zone = calendar == null ? null : (Calendar) calendar.clone();
    setMutable(index, value, (to, at, copy) -> to.setTime(at, copy, zone));
  }

  @Override
  public void setTimestamp(int index, Timestamp value, Calendar calendar) throws SQLException {
    Calendar zone = calendar == null ? null : (Calendar) calendar.clone();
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
}
