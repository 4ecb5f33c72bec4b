package io.dpsub.pin;

import java.sql.SQLException;

/** A call to pgjdbc. */
@FunctionalInterface
public interface SqlCall<T> {
  T call() throws SQLException;
}
