package io.dpsub.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import org.jspecify.annotations.Nullable;

/** Keeps metadata from leading to the bare connection. It is never hot, so reflection will do. */
final class MetaDataProxy implements InvocationHandler {
  private final DpsubConnection connection;
  private final DatabaseMetaData delegate;

  private MetaDataProxy(DpsubConnection connection, DatabaseMetaData delegate) {
    this.connection = connection;
    this.delegate = delegate;
  }

  static DatabaseMetaData of(DpsubConnection connection, DatabaseMetaData delegate) {
    return (DatabaseMetaData)
        Proxy.newProxyInstance(
            MetaDataProxy.class.getClassLoader(),
            new Class<?>[] {DatabaseMetaData.class},
            new MetaDataProxy(connection, delegate));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    Object result;
    try {
      result = method.invoke(delegate, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
    if (result instanceof ResultSet rows && rows.getStatement() != null) {
      return new DpsubStatement(connection, rows.getStatement()).results.present(rows);
    }
    return switch (method.getName()) {
      case "getConnection" -> connection;
      case "equals" -> proxy == arguments[0];
      case "unwrap" -> ((Class<?>) arguments[0]).isInstance(proxy) ? proxy : result;
      default -> result;
    };
  }
}
