package io.dpsub.stats.collect;

import java.sql.Connection;
import java.sql.SQLException;

/** Short work on a pgjdbc connection in autocommit mode. It may be run twice. */
@FunctionalInterface
public interface ConnectionJob<T> {
  T run(Connection connection) throws SQLException;
}
