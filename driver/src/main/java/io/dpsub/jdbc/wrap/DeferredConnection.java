package io.dpsub.jdbc.wrap;

import io.dpsub.pin.SqlAction;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a connection of Spring's LazyConnectionDataSourceProxy only once it is used. To look for
 * pgjdbc's connection behind it earlier would choose the database before the application has.
 */
public final class DeferredConnection implements InvocationHandler {
  /** What such a connection answers by itself. */
  private static final Pattern LAZY =
      Pattern.compile(
          "(get|set|is)(AutoCommit|ReadOnly|TransactionIsolation|Holdability)"
              + "|(get|clear)Warnings|commit|rollback|close|isClosed|toString");

  private final Connection lazy;
  private final SqlAction<Connection> wrapper;
  private @Nullable Connection wrapped;

  private DeferredConnection(Connection lazy, SqlAction<Connection> wrapper) {
    this.lazy = lazy;
    this.wrapper = wrapper;
  }

  public static boolean isLazy(Connection connection) {
    return Proxy.isProxyClass(connection.getClass())
        && Proxy.getInvocationHandler(connection).getClass().getName().contains("LazyConnection");
  }

  /** The call gives the connection that is used from the first statement on. */
  public static Connection of(Connection lazy, SqlAction<Connection> wrapper) {
    return (Connection)
        Proxy.newProxyInstance(
            DeferredConnection.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            new DeferredConnection(lazy, wrapper));
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A connection equals only itself.
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      default -> forward(target(method), method, arguments);
    };
  }

  private synchronized Connection target(Method method) throws SQLException {
    if (wrapped == null && !LAZY.matcher(method.getName()).matches()) {
      wrapped = wrapper.call();
    }
    return wrapped == null ? lazy : wrapped;
  }

  static @Nullable Object forward(Connection target, Method method, Object @Nullable [] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw Objects.requireNonNullElse(e.getCause(), e);
    }
  }
}
