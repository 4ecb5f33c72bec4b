package io.dpsub.stats.collect;

import java.sql.SQLException;
import org.postgresql.core.BaseConnection;

/** Where the pool's two connections come from. Every wait is bounded. */
interface ConnectionSupply {
  /** A connection in autocommit mode. Closing gives it back, in the state in which it came. */
  interface Taken extends AutoCloseable {
    /** pgjdbc's own, since a pool logs the errors that pass through its wrapper. */
    BaseConnection connection();

    @Override
    void close();
  }

  Taken take() throws SQLException;

  /** While a connection is reserved, the other is wanted so often that it is worth keeping. */
  default void keepOne(boolean keep) {}

  /** Called several times a second. */
  default void tick() {}

  /** Lets go of the connections without waiting for anything. */
  void cutOff(boolean busy);

  /** Ends any threads, after {@link #cutOff}. It may wait for a connection attempt. */
  default void shutDown() {}
}
