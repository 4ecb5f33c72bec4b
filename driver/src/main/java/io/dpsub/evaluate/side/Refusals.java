package io.dpsub.evaluate.side;

import io.dpsub.sql.text.Reason;
import io.dpsub.stats.collect.Unavailable;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What follows from a refusal or a stop: its name, and how long to stay away. */
final class Refusals {
  private static final int MOST_DOUBLINGS = 8;

  private final LongSupplier clock;
  private @Nullable Reason last;
  private long until;
  private int failures;

  Refusals(LongSupplier clock) {
    this.clock = clock;
  }

  static Reason reason(SQLException failure) {
    Unavailable why = Unavailable.of(failure);
    return why == null ? Reason.NO_SIDE_CONNECTION : reason(why);
  }

  static Reason reason(Unavailable why) {
    return switch (why) {
      case CLOSED -> Reason.LAST_CONNECTION_CLOSED;
      case RESERVED -> Reason.ANOTHER_MEASUREMENT;
      case SHARED_SOURCE -> Reason.SHARED_CONNECTION;
      case LEADS_ELSEWHERE -> Reason.OTHER_SERVER;
      case WANTED -> Reason.POOL_NEEDED;
      case DDL -> Reason.GAVE_WAY_TO_DDL;
      case NO_SLOT -> Reason.FEW_CONNECTION_SLOTS;
    };
  }

  /** Whether the pool's connections are better closed than kept for the next attempt. */
  static boolean closesConnections(@Nullable Reason reason) {
    return reason == Reason.ANOTHER_MEASUREMENT
        || reason == Reason.FEW_CONNECTION_SLOTS
        || reason == Reason.OTHER_SERVER
        || reason == Reason.TURNED_OFF;
  }

  /** Takes note of how an attempt ended: with this reason, or well. */
  synchronized void note(@Nullable Reason reason) {
    if (reason == null) {
      failures = 0;
      return;
    }
    long millis =
        switch (reason) {
          case GAVE_WAY_TO_DDL, BLOCKED_ANOTHER, ANOTHER_MEASUREMENT, TRANSACTION_TIME_LIMIT -> 500;
          case SERVER_BUSY -> 2000;
          case STANDBY_TIME_LIMIT -> 5000;
          // Each of these attempts costs the application something, so they get rarer.
          case NO_SIDE_CONNECTION,
              OTHER_SERVER,
              FEW_CONNECTION_SLOTS,
              POOL_NEEDED,
              NOT_WATCHED,
              SHARED_CONNECTION ->
              1000L << Math.min(failures++, MOST_DOUBLINGS);
          default -> 0;
        };
    if (millis > 0) {
      last = reason;
      until = clock.getAsLong() + TimeUnit.MILLISECONDS.toNanos(millis);
    }
  }

  /** The reason whose pause is not over, if any. */
  synchronized @Nullable Reason pausedBy() {
    return clock.getAsLong() - until < 0 ? last : null;
  }
}
