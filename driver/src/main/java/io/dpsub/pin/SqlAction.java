package io.dpsub.pin;

import java.sql.SQLException;

/** A call to pgjdbc. */
@FunctionalInterface
public interface SqlAction<T> {
  T call() throws SQLException;
}
