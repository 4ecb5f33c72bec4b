package io.dpsub.jdbc;

import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Struct;
import java.util.Map;
import java.util.Properties;
import java.util.TimerTask;
import java.util.concurrent.Executor;
import java.util.logging.Logger;
import org.postgresql.PGNotification;
import org.postgresql.copy.CopyManager;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.CachedQuery;
import org.postgresql.core.Encoding;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ReplicationProtocol;
import org.postgresql.core.TransactionState;
import org.postgresql.core.TypeInfo;
import org.postgresql.core.Version;
import org.postgresql.fastpath.Fastpath;
import org.postgresql.jdbc.AutoSave;
import org.postgresql.jdbc.FieldMetadata;
import org.postgresql.jdbc.PreferQueryMode;
import org.postgresql.jdbc.TimestampUtils;
import org.postgresql.largeobject.LargeObjectManager;
import org.postgresql.replication.PGReplicationConnection;
import org.postgresql.util.LruCache;
import org.postgresql.util.PGobject;
import org.postgresql.xml.PGXmlFactoryFactory;

/** Plain delegation, of pgjdbc's own methods too, so that casts to its interfaces still work. */
abstract class ForwardingConnection extends ForwardingWrapper implements BaseConnection {
  final Connection delegate;
  final BaseConnection driverConnection;

  ForwardingConnection(Connection delegate, BaseConnection driverConnection) {
    super(delegate);
    this.delegate = delegate;
    this.driverConnection = driverConnection;
  }

  @Override
  public String nativeSQL(String sql) throws SQLException {
    return delegate.nativeSQL(sql);
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    return delegate.getAutoCommit();
  }

  @Override
  public boolean isClosed() throws SQLException {
    return delegate.isClosed();
  }

  @Override
  public void setReadOnly(boolean enabled) throws SQLException {
    delegate.setReadOnly(enabled);
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return delegate.isReadOnly();
  }

  @Override
  public void setCatalog(String name) throws SQLException {
    delegate.setCatalog(name);
  }

  @Override
  public String getCatalog() throws SQLException {
    return delegate.getCatalog();
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    delegate.setTransactionIsolation(level);
  }

  @Override
  public int getTransactionIsolation() throws SQLException {
    return delegate.getTransactionIsolation();
  }

  @Override
  public SQLWarning getWarnings() throws SQLException {
    return delegate.getWarnings();
  }

  @Override
  public void clearWarnings() throws SQLException {
    delegate.clearWarnings();
  }

  @Override
  public Map<String, Class<?>> getTypeMap() throws SQLException {
    return delegate.getTypeMap();
  }

  @Override
  public void setTypeMap(Map<String, Class<?>> types) throws SQLException {
    delegate.setTypeMap(types);
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    delegate.setHoldability(holdability);
  }

  @Override
  public int getHoldability() throws SQLException {
    return delegate.getHoldability();
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    return delegate.setSavepoint();
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    return delegate.setSavepoint(name);
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    delegate.releaseSavepoint(savepoint);
  }

  @Override
  public Clob createClob() throws SQLException {
    return delegate.createClob();
  }

  @Override
  public Blob createBlob() throws SQLException {
    return delegate.createBlob();
  }

  @Override
  public NClob createNClob() throws SQLException {
    return delegate.createNClob();
  }

  @Override
  public SQLXML createSQLXML() throws SQLException {
    return delegate.createSQLXML();
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    return delegate.isValid(seconds);
  }

  @Override
  public void setClientInfo(String name, String value) throws SQLClientInfoException {
    delegate.setClientInfo(name, value);
  }

  @Override
  public void setClientInfo(Properties properties) throws SQLClientInfoException {
    delegate.setClientInfo(properties);
  }

  @Override
  public String getClientInfo(String name) throws SQLException {
    return delegate.getClientInfo(name);
  }

  @Override
  public Properties getClientInfo() throws SQLException {
    return delegate.getClientInfo();
  }

  @Override
  public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
    return delegate.createArrayOf(typeName, elements);
  }

  @Override
  public Struct createStruct(String typeName, Object[] attributes) throws SQLException {
    return delegate.createStruct(typeName, attributes);
  }

  @Override
  public String getSchema() throws SQLException {
    return delegate.getSchema();
  }

  @Override
  public void setNetworkTimeout(Executor executor, int millis) throws SQLException {
    delegate.setNetworkTimeout(executor, millis);
  }

  @Override
  public int getNetworkTimeout() throws SQLException {
    return delegate.getNetworkTimeout();
  }

  @Override
  public void beginRequest() throws SQLException {
    delegate.beginRequest();
  }

  @Override
  public void endRequest() throws SQLException {
    delegate.endRequest();
  }

  @Override
  public Array createArrayOf(String typeName, Object elements) throws SQLException {
    return driverConnection.createArrayOf(typeName, elements);
  }

  @Override
  public PGNotification[] getNotifications() throws SQLException {
    return driverConnection.getNotifications();
  }

  @Override
  public PGNotification[] getNotifications(int millis) throws SQLException {
    return driverConnection.getNotifications(millis);
  }

  @Override
  public CopyManager getCopyAPI() throws SQLException {
    return driverConnection.getCopyAPI();
  }

  @Override
  public LargeObjectManager getLargeObjectAPI() throws SQLException {
    return driverConnection.getLargeObjectAPI();
  }

  @Override
  public Fastpath getFastpathAPI() throws SQLException {
    return driverConnection.getFastpathAPI();
  }

  @Deprecated
  @Override
  public void addDataType(String type, String implementation) {
    driverConnection.addDataType(type, implementation);
  }

  @Override
  public void addDataType(String type, Class<? extends PGobject> implementation)
      throws SQLException {
    driverConnection.addDataType(type, implementation);
  }

  @Override
  public void setPrepareThreshold(int threshold) {
    driverConnection.setPrepareThreshold(threshold);
  }

  @Override
  public int getPrepareThreshold() {
    return driverConnection.getPrepareThreshold();
  }

  @Override
  public void setDefaultFetchSize(int rows) throws SQLException {
    driverConnection.setDefaultFetchSize(rows);
  }

  @Override
  public int getDefaultFetchSize() {
    return driverConnection.getDefaultFetchSize();
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    driverConnection.setQueryTimeout(seconds);
  }

  @Override
  public int getQueryTimeout() {
    return driverConnection.getQueryTimeout();
  }

  @Override
  public int getBackendPID() {
    return driverConnection.getBackendPID();
  }

  @Override
  public void cancelQuery() throws SQLException {
    driverConnection.cancelQuery();
  }

  @Override
  public String escapeIdentifier(String name) throws SQLException {
    return driverConnection.escapeIdentifier(name);
  }

  @Override
  public String escapeLiteral(String literal) throws SQLException {
    return driverConnection.escapeLiteral(literal);
  }

  @Override
  public PreferQueryMode getPreferQueryMode() {
    return driverConnection.getPreferQueryMode();
  }

  @Override
  public AutoSave getAutosave() {
    return driverConnection.getAutosave();
  }

  @Override
  public void setAutosave(AutoSave autosave) {
    driverConnection.setAutosave(autosave);
  }

  @Override
  public PGReplicationConnection getReplicationAPI() {
    return driverConnection.getReplicationAPI();
  }

  @Override
  public void alterUserPassword(String user, char[] password, String encryption)
      throws SQLException {
    driverConnection.alterUserPassword(user, password, encryption);
  }

  @Override
  public Map<String, String> getParameterStatuses() {
    return driverConnection.getParameterStatuses();
  }

  @Override
  public String getParameterStatus(String name) {
    return driverConnection.getParameterStatus(name);
  }

  @Override
  public void setAdaptiveFetch(boolean enabled) {
    driverConnection.setAdaptiveFetch(enabled);
  }

  @Override
  public boolean getAdaptiveFetch() {
    return driverConnection.getAdaptiveFetch();
  }

  @Override
  public QueryExecutor getQueryExecutor() {
    return driverConnection.getQueryExecutor();
  }

  @Override
  public ReplicationProtocol getReplicationProtocol() {
    return driverConnection.getReplicationProtocol();
  }

  @Override
  public Object getObject(String type, String text, byte[] bytes) throws SQLException {
    return driverConnection.getObject(type, text, bytes);
  }

  @Override
  public Encoding getEncoding() throws SQLException {
    return driverConnection.getEncoding();
  }

  @Override
  public TypeInfo getTypeInfo() {
    return driverConnection.getTypeInfo();
  }

  @Override
  public boolean haveMinimumServerVersion(int version) {
    return driverConnection.haveMinimumServerVersion(version);
  }

  @Override
  public boolean haveMinimumServerVersion(Version version) {
    return driverConnection.haveMinimumServerVersion(version);
  }

  @Override
  public byte[] encodeString(String text) throws SQLException {
    return driverConnection.encodeString(text);
  }

  @Override
  public String escapeString(String text) throws SQLException {
    return driverConnection.escapeString(text);
  }

  @Override
  public boolean getStandardConformingStrings() {
    return driverConnection.getStandardConformingStrings();
  }

  @Deprecated
  @Override
  public TimestampUtils getTimestampUtils() {
    return driverConnection.getTimestampUtils();
  }

  @Override
  public Logger getLogger() {
    return driverConnection.getLogger();
  }

  @Override
  public boolean getStringVarcharFlag() {
    return driverConnection.getStringVarcharFlag();
  }

  @Override
  public TransactionState getTransactionState() {
    return driverConnection.getTransactionState();
  }

  @Override
  public boolean binaryTransferSend(int oid) {
    return driverConnection.binaryTransferSend(oid);
  }

  @Override
  public boolean isColumnSanitiserDisabled() {
    return driverConnection.isColumnSanitiserDisabled();
  }

  @Override
  public void addTimerTask(TimerTask task, long millis) {
    driverConnection.addTimerTask(task, millis);
  }

  @Override
  public void purgeTimerTasks() {
    driverConnection.purgeTimerTasks();
  }

  @Override
  public LruCache<FieldMetadata.Key, FieldMetadata> getFieldMetadataCache() {
    return driverConnection.getFieldMetadataCache();
  }

  @Override
  public CachedQuery createQuery(
      String sql, boolean escapes, boolean parameterized, String... keyColumns)
      throws SQLException {
    return driverConnection.createQuery(sql, escapes, parameterized, keyColumns);
  }

  @Override
  public void setFlushCacheOnDeallocate(boolean enabled) {
    driverConnection.setFlushCacheOnDeallocate(enabled);
  }

  @Override
  public boolean hintReadOnly() {
    return driverConnection.hintReadOnly();
  }

  @Override
  public PGXmlFactoryFactory getXmlFactoryFactory() throws SQLException {
    return driverConnection.getXmlFactoryFactory();
  }

  @Override
  public boolean getLogServerErrorDetail() {
    return driverConnection.getLogServerErrorDetail();
  }

  @Override
  public boolean getConvertBooleanToNumeric() {
    return driverConnection.getConvertBooleanToNumeric();
  }
}
