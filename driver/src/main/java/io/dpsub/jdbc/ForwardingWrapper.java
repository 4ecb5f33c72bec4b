package io.dpsub.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** Unwraps to itself for JDBC's interfaces, and to pgjdbc's object for everything else. */
abstract class ForwardingWrapper implements Wrapper {
  private final Wrapper wrapped;

  ForwardingWrapper(Wrapper wrapped) {
    this.wrapped = wrapped;
  }

  /** An object of the driver's own that the commands may ask for, or null. */
  @Nullable Object ours(Class<?> type) {
    return null;
  }

  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    Object own = ours(type);
    if (own != null) {
      return type.cast(own);
    }
    T inner = wrapped.unwrap(type);
    return type.isInstance(this) && type.getPackageName().startsWith("java")
        ? type.cast(this)
        : inner;
  }

  @Override
  public final boolean isWrapperFor(Class<?> type) throws SQLException {
    return ours(type) != null || wrapped.isWrapperFor(type);
  }

  @Override
  public final String toString() {
    return wrapped.toString();
  }
}
