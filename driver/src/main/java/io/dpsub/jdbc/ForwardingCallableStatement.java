package io.dpsub.jdbc;

import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.sql.text.Reason;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;

/** Plain delegation: a call is never rewritten. */
final class ForwardingCallableStatement extends DpsubPreparedStatement
    implements CallableStatement {
  private final CallableStatement callable;

  ForwardingCallableStatement(DpsubConnection connection, CallableStatement callable, String sql)
      throws SQLException {
    super(
        connection, callable, ScannedText.of(sql), Reason.UNSUPPORTED_CALL, Parameters.UNRECORDED);
    this.callable = callable;
  }

  @Override
  public void registerOutParameter(int index, int sqlType) throws SQLException {
    callable.registerOutParameter(index, sqlType);
  }

  @Override
  public void registerOutParameter(int index, int sqlType, int scale) throws SQLException {
    callable.registerOutParameter(index, sqlType, scale);
  }

  @Override
  public boolean wasNull() throws SQLException {
    return callable.wasNull();
  }

  @Override
  public String getString(int index) throws SQLException {
    return callable.getString(index);
  }

  @Override
  public boolean getBoolean(int index) throws SQLException {
    return callable.getBoolean(index);
  }

  @Override
  public byte getByte(int index) throws SQLException {
    return callable.getByte(index);
  }

  @Override
  public short getShort(int index) throws SQLException {
    return callable.getShort(index);
  }

  @Override
  public int getInt(int index) throws SQLException {
    return callable.getInt(index);
  }

  @Override
  public long getLong(int index) throws SQLException {
    return callable.getLong(index);
  }

  @Override
  public float getFloat(int index) throws SQLException {
    return callable.getFloat(index);
  }

  @Override
  public double getDouble(int index) throws SQLException {
    return callable.getDouble(index);
  }

  @Deprecated
  @Override
  public BigDecimal getBigDecimal(int index, int scale) throws SQLException {
    return callable.getBigDecimal(index, scale);
  }

  @Override
  public byte[] getBytes(int index) throws SQLException {
    return callable.getBytes(index);
  }

  @Override
  public Date getDate(int index) throws SQLException {
    return callable.getDate(index);
  }

  @Override
  public Time getTime(int index) throws SQLException {
    return callable.getTime(index);
  }

  @Override
  public Timestamp getTimestamp(int index) throws SQLException {
    return callable.getTimestamp(index);
  }

  @Override
  public Object getObject(int index) throws SQLException {
    return callable.getObject(index);
  }

  @Override
  public BigDecimal getBigDecimal(int index) throws SQLException {
    return callable.getBigDecimal(index);
  }

  @Override
  public Object getObject(int index, Map<String, Class<?>> types) throws SQLException {
    return callable.getObject(index, types);
  }

  @Override
  public Ref getRef(int index) throws SQLException {
    return callable.getRef(index);
  }

  @Override
  public Blob getBlob(int index) throws SQLException {
    return callable.getBlob(index);
  }

  @Override
  public Clob getClob(int index) throws SQLException {
    return callable.getClob(index);
  }

  @Override
  public Array getArray(int index) throws SQLException {
    return callable.getArray(index);
  }

  @Override
  public Date getDate(int index, Calendar calendar) throws SQLException {
    return callable.getDate(index, calendar);
  }

  @Override
  public Time getTime(int index, Calendar calendar) throws SQLException {
    return callable.getTime(index, calendar);
  }

  @Override
  public Timestamp getTimestamp(int index, Calendar calendar) throws SQLException {
    return callable.getTimestamp(index, calendar);
  }

  @Override
  public void registerOutParameter(int index, int sqlType, String typeName) throws SQLException {
    callable.registerOutParameter(index, sqlType, typeName);
  }

  @Override
  public void registerOutParameter(String name, int sqlType) throws SQLException {
    callable.registerOutParameter(name, sqlType);
  }

  @Override
  public void registerOutParameter(String name, int sqlType, int scale) throws SQLException {
    callable.registerOutParameter(name, sqlType, scale);
  }

  @Override
  public void registerOutParameter(String name, int sqlType, String typeName) throws SQLException {
    callable.registerOutParameter(name, sqlType, typeName);
  }

  @Override
  public URL getURL(int index) throws SQLException {
    return callable.getURL(index);
  }

  @Override
  public void setURL(String name, URL value) throws SQLException {
    callable.setURL(name, value);
  }

  @Override
  public void setNull(String name, int sqlType) throws SQLException {
    callable.setNull(name, sqlType);
  }

  @Override
  public void setBoolean(String name, boolean value) throws SQLException {
    callable.setBoolean(name, value);
  }

  @Override
  public void setByte(String name, byte value) throws SQLException {
    callable.setByte(name, value);
  }

  @Override
  public void setShort(String name, short value) throws SQLException {
    callable.setShort(name, value);
  }

  @Override
  public void setInt(String name, int value) throws SQLException {
    callable.setInt(name, value);
  }

  @Override
  public void setLong(String name, long value) throws SQLException {
    callable.setLong(name, value);
  }

  @Override
  public void setFloat(String name, float value) throws SQLException {
    callable.setFloat(name, value);
  }

  @Override
  public void setDouble(String name, double value) throws SQLException {
    callable.setDouble(name, value);
  }

  @Override
  public void setBigDecimal(String name, BigDecimal value) throws SQLException {
    callable.setBigDecimal(name, value);
  }

  @Override
  public void setString(String name, String value) throws SQLException {
    callable.setString(name, value);
  }

  @Override
  public void setBytes(String name, byte[] value) throws SQLException {
    callable.setBytes(name, value);
  }

  @Override
  public void setDate(String name, Date value) throws SQLException {
    callable.setDate(name, value);
  }

  @Override
  public void setTime(String name, Time value) throws SQLException {
    callable.setTime(name, value);
  }

  @Override
  public void setTimestamp(String name, Timestamp value) throws SQLException {
    callable.setTimestamp(name, value);
  }

  @Override
  public void setAsciiStream(String name, InputStream value, int length) throws SQLException {
    callable.setAsciiStream(name, value, length);
  }

  @Override
  public void setBinaryStream(String name, InputStream value, int length) throws SQLException {
    callable.setBinaryStream(name, value, length);
  }

  @Override
  public void setObject(String name, Object value, int sqlType, int scale) throws SQLException {
    callable.setObject(name, value, sqlType, scale);
  }

  @Override
  public void setObject(String name, Object value, int sqlType) throws SQLException {
    callable.setObject(name, value, sqlType);
  }

  @Override
  public void setObject(String name, Object value) throws SQLException {
    callable.setObject(name, value);
  }

  @Override
  public void setCharacterStream(String name, Reader value, int length) throws SQLException {
    callable.setCharacterStream(name, value, length);
  }

  @Override
  public void setDate(String name, Date value, Calendar calendar) throws SQLException {
    callable.setDate(name, value, calendar);
  }

  @Override
  public void setTime(String name, Time value, Calendar calendar) throws SQLException {
    callable.setTime(name, value, calendar);
  }

  @Override
  public void setTimestamp(String name, Timestamp value, Calendar calendar) throws SQLException {
    callable.setTimestamp(name, value, calendar);
  }

  @Override
  public void setNull(String name, int sqlType, String typeName) throws SQLException {
    callable.setNull(name, sqlType, typeName);
  }

  @Override
  public String getString(String name) throws SQLException {
    return callable.getString(name);
  }

  @Override
  public boolean getBoolean(String name) throws SQLException {
    return callable.getBoolean(name);
  }

  @Override
  public byte getByte(String name) throws SQLException {
    return callable.getByte(name);
  }

  @Override
  public short getShort(String name) throws SQLException {
    return callable.getShort(name);
  }

  @Override
  public int getInt(String name) throws SQLException {
    return callable.getInt(name);
  }

  @Override
  public long getLong(String name) throws SQLException {
    return callable.getLong(name);
  }

  @Override
  public float getFloat(String name) throws SQLException {
    return callable.getFloat(name);
  }

  @Override
  public double getDouble(String name) throws SQLException {
    return callable.getDouble(name);
  }

  @Override
  public byte[] getBytes(String name) throws SQLException {
    return callable.getBytes(name);
  }

  @Override
  public Date getDate(String name) throws SQLException {
    return callable.getDate(name);
  }

  @Override
  public Time getTime(String name) throws SQLException {
    return callable.getTime(name);
  }

  @Override
  public Timestamp getTimestamp(String name) throws SQLException {
    return callable.getTimestamp(name);
  }

  @Override
  public Object getObject(String name) throws SQLException {
    return callable.getObject(name);
  }

  @Override
  public BigDecimal getBigDecimal(String name) throws SQLException {
    return callable.getBigDecimal(name);
  }

  @Override
  public Object getObject(String name, Map<String, Class<?>> types) throws SQLException {
    return callable.getObject(name, types);
  }

  @Override
  public Ref getRef(String name) throws SQLException {
    return callable.getRef(name);
  }

  @Override
  public Blob getBlob(String name) throws SQLException {
    return callable.getBlob(name);
  }

  @Override
  public Clob getClob(String name) throws SQLException {
    return callable.getClob(name);
  }

  @Override
  public Array getArray(String name) throws SQLException {
    return callable.getArray(name);
  }

  @Override
  public Date getDate(String name, Calendar calendar) throws SQLException {
    return callable.getDate(name, calendar);
  }

  @Override
  public Time getTime(String name, Calendar calendar) throws SQLException {
    return callable.getTime(name, calendar);
  }

  @Override
  public Timestamp getTimestamp(String name, Calendar calendar) throws SQLException {
    return callable.getTimestamp(name, calendar);
  }

  @Override
  public URL getURL(String name) throws SQLException {
    return callable.getURL(name);
  }

  @Override
  public RowId getRowId(int index) throws SQLException {
    return callable.getRowId(index);
  }

  @Override
  public RowId getRowId(String name) throws SQLException {
    return callable.getRowId(name);
  }

  @Override
  public void setRowId(String name, RowId value) throws SQLException {
    callable.setRowId(name, value);
  }

  @Override
  public void setNString(String name, String value) throws SQLException {
    callable.setNString(name, value);
  }

  @Override
  public void setNCharacterStream(String name, Reader value, long length) throws SQLException {
    callable.setNCharacterStream(name, value, length);
  }

  @Override
  public void setNClob(String name, NClob value) throws SQLException {
    callable.setNClob(name, value);
  }

  @Override
  public void setClob(String name, Reader value, long length) throws SQLException {
    callable.setClob(name, value, length);
  }

  @Override
  public void setBlob(String name, InputStream value, long length) throws SQLException {
    callable.setBlob(name, value, length);
  }

  @Override
  public void setNClob(String name, Reader value, long length) throws SQLException {
    callable.setNClob(name, value, length);
  }

  @Override
  public NClob getNClob(int index) throws SQLException {
    return callable.getNClob(index);
  }

  @Override
  public NClob getNClob(String name) throws SQLException {
    return callable.getNClob(name);
  }

  @Override
  public void setSQLXML(String name, SQLXML value) throws SQLException {
    callable.setSQLXML(name, value);
  }

  @Override
  public SQLXML getSQLXML(int index) throws SQLException {
    return callable.getSQLXML(index);
  }

  @Override
  public SQLXML getSQLXML(String name) throws SQLException {
    return callable.getSQLXML(name);
  }

  @Override
  public String getNString(int index) throws SQLException {
    return callable.getNString(index);
  }

  @Override
  public String getNString(String name) throws SQLException {
    return callable.getNString(name);
  }

  @Override
  public Reader getNCharacterStream(int index) throws SQLException {
    return callable.getNCharacterStream(index);
  }

  @Override
  public Reader getNCharacterStream(String name) throws SQLException {
    return callable.getNCharacterStream(name);
  }

  @Override
  public Reader getCharacterStream(int index) throws SQLException {
    return callable.getCharacterStream(index);
  }

  @Override
  public Reader getCharacterStream(String name) throws SQLException {
    return callable.getCharacterStream(name);
  }

  @Override
  public void setBlob(String name, Blob value) throws SQLException {
    callable.setBlob(name, value);
  }

  @Override
  public void setClob(String name, Clob value) throws SQLException {
    callable.setClob(name, value);
  }

  @Override
  public void setAsciiStream(String name, InputStream value, long length) throws SQLException {
    callable.setAsciiStream(name, value, length);
  }

  @Override
  public void setBinaryStream(String name, InputStream value, long length) throws SQLException {
    callable.setBinaryStream(name, value, length);
  }

  @Override
  public void setCharacterStream(String name, Reader value, long length) throws SQLException {
    callable.setCharacterStream(name, value, length);
  }

  @Override
  public void setAsciiStream(String name, InputStream value) throws SQLException {
    callable.setAsciiStream(name, value);
  }

  @Override
  public void setBinaryStream(String name, InputStream value) throws SQLException {
    callable.setBinaryStream(name, value);
  }

  @Override
  public void setCharacterStream(String name, Reader value) throws SQLException {
    callable.setCharacterStream(name, value);
  }

  @Override
  public void setNCharacterStream(String name, Reader value) throws SQLException {
    callable.setNCharacterStream(name, value);
  }

  @Override
  public void setClob(String name, Reader value) throws SQLException {
    callable.setClob(name, value);
  }

  @Override
  public void setBlob(String name, InputStream value) throws SQLException {
    callable.setBlob(name, value);
  }

  @Override
  public void setNClob(String name, Reader value) throws SQLException {
    callable.setNClob(name, value);
  }

  @Override
  public <T> T getObject(int index, Class<T> type) throws SQLException {
    return callable.getObject(index, type);
  }

  @Override
  public <T> T getObject(String name, Class<T> type) throws SQLException {
    return callable.getObject(name, type);
  }

  @Override
  public void setObject(String name, Object value, SQLType sqlType, int scale) throws SQLException {
    callable.setObject(name, value, sqlType, scale);
  }

  @Override
  public void setObject(String name, Object value, SQLType sqlType) throws SQLException {
    callable.setObject(name, value, sqlType);
  }

  @Override
  public void registerOutParameter(int index, SQLType sqlType) throws SQLException {
    callable.registerOutParameter(index, sqlType);
  }

  @Override
  public void registerOutParameter(int index, SQLType sqlType, int scale) throws SQLException {
    callable.registerOutParameter(index, sqlType, scale);
  }

  @Override
  public void registerOutParameter(int index, SQLType sqlType, String typeName)
      throws SQLException {
    callable.registerOutParameter(index, sqlType, typeName);
  }

  @Override
  public void registerOutParameter(String name, SQLType sqlType) throws SQLException {
    callable.registerOutParameter(name, sqlType);
  }

  @Override
  public void registerOutParameter(String name, SQLType sqlType, int scale) throws SQLException {
    callable.registerOutParameter(name, sqlType, scale);
  }

  @Override
  public void registerOutParameter(String name, SQLType sqlType, String typeName)
      throws SQLException {
    callable.registerOutParameter(name, sqlType, typeName);
  }
}
