package io.dpsub.stats.collect;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Keeps us from asking again too soon after a failure, for longer with each one in a row. */
final class Backoff {
  private static final long FIRST_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long LONGEST_NANOS = Duration.ofSeconds(30).toNanos();

  private @Nullable String message;
  private @Nullable String sqlState;
  private long pause;
  private long failedAt;
  private @Nullable Instant refusedAt;
  private boolean warned;

  /** A wrong or missing password, also in PgBouncer's words, or no right to connect. */
  static boolean isRefusedLogin(SQLException failure) {
    String state = String.valueOf(failure.getSQLState());
    return state.matches("28...|08004|42501")
        || (state.equals("08P01") && String.valueOf(failure.getMessage()).contains("auth"));
  }

  /** A refused login is never repeated, since a directory may lock the account for that. */
  synchronized void failedToConnect(SQLException cause) {
    if (refusedAt == null && isRefusedLogin(cause)) {
      pause = 0;
      failed(cause);
      refusedAt = Instant.now();
      if (!warned) {
        warned = true;
        LoggerFactory.getLogger(Backoff.class)
            .warn(
                "dpsub learns nothing until the application connects again, since its own login was refused: {}",
                message);
      }
    }
    failed(cause);
  }

  /** A login of the application's after our refused one ends the silence. */
  synchronized void check(Instant loggedIn) throws SQLException {
    if (refusedAt != null && loggedIn.isAfter(refusedAt)) {
      refusedAt = null;
      pause = 0;
    }
    check();
  }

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
    return refusedAt != null || (pause > 0 && System.nanoTime() - failedAt < pause);
  }
}
