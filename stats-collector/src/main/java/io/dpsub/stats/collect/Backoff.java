package io.dpsub.stats.collect;

import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Keeps us from asking again too soon after a failure, for longer with each one in a row. */
final class Backoff {
  private static final long FIRST_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long LONGEST_NANOS = Duration.ofSeconds(30).toNanos();

  private @Nullable String message;
  private @Nullable String sqlState;
  private long pause;
  private long failedAt;

  /** Throws the last failure again while the pause after it lasts. */
  synchronized void check() throws SQLException {
    if (isPausing()) {
      throw new SQLException(message, sqlState);
    }
  }

  synchronized void failed(SQLException cause) {
    if (!isPausing()) {
      // The cause's stack trace may hold the application's classes.
      message = cause.getMessage();
      sqlState = cause.getSQLState();
      pause = Math.min(LONGEST_NANOS, Math.max(FIRST_NANOS, 2 * pause));
      failedAt = System.nanoTime();
    }
  }

  synchronized void succeeded() {
    pause = 0;
  }

  private boolean isPausing() {
    return pause > 0 && System.nanoTime() - failedAt < pause;
  }
}
