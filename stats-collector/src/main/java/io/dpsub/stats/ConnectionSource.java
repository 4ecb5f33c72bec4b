package io.dpsub.stats;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Opens plain pgjdbc connections for our own catalog reads and measurements. */
@FunctionalInterface
public interface ConnectionSource {
  Connection open() throws SQLException;

  /** Whether the connections are the application's pool's, so that none may be kept idle. */
  default boolean lends() {
    return false;
  }

  /** Whether the application has been waiting this long for the pool that lends to us. */
  default boolean isWanted(Duration patience) {
    return false;
  }

  /** Whether the application has let go of the source. A pool is closed without our being told. */
  default boolean isAbandoned() {
    return false;
  }

  /** When the application last logged in with these credentials; null if just before it joined. */
  default @Nullable Instant loggedIn() {
    return null;
  }

  /**
   * Connects as a pgjdbc URL says, but with short timeouts, no named prepared statements, and
   * without the URL's search path and the settings in its options: sessions that differ in those
   * share one pool, and each states its own.
   */
  static ConnectionSource of(String url, Properties properties) {
    Properties copy = new Properties();
    properties.stringPropertyNames().forEach(key -> copy.put(key, properties.getProperty(key)));
    return () -> ConnectionSettings.connectForCatalog(url, copy);
  }
}
