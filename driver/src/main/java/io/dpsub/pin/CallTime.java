package io.dpsub.pin;

import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;

/** The time that one call of the application's may take, over all its attempts. */
final class CallTime {
  /** A cancel that overtakes its statement is lost, so no timeout is shorter than this. */
  private static final long LEAST_MILLIS = 10;

  /** Lets the server's own timeout come first, where it is about as early. */
  private static final long SERVER_FIRST_MILLIS = 50;

  private long startNanos;
  private long statementTimeoutMillis;

  void start() {
    startNanos = System.nanoTime();
    statementTimeoutMillis = 0;
  }

  void limit(Duration statementTimeout) {
    statementTimeoutMillis = statementTimeout.toMillis();
  }

  static long millisSince(long startNanos) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
  }

  /** For the call's first attempt. */
  StoppableOriginal stoppable(ServerSession session, long queryTimeoutMillis) {
    long limit = earlier(queryTimeoutMillis, session.statementTimeout().toMillis());
    return new StoppableOriginal(session, limit, startNanos);
  }

  /** What is left of the earlier limit; {@code Long.MAX_VALUE} if there is none. */
  long leftMillis(long queryTimeoutMillis) {
    long limit = earlier(queryTimeoutMillis, statementTimeoutMillis);
    return limit == 0 ? Long.MAX_VALUE : Math.max(0, limit - millisSince(startNanos));
  }

  /** As {@link Guard#deadline}. The socket's timeout counts too: it closes the connection. */
  OptionalInt deadline(Guard guard, long queryTimeoutMillis, long socketTimeoutMillis) {
    long limit = earlier(earlier(queryTimeoutMillis, statementTimeoutMillis), socketTimeoutMillis);
    return guard.deadline(limit, millisSince(startNanos));
  }

  /**
   * The query timeout for an attempt that starts now; 0 is none.
   *
   * @param waitsTwice whether it has two statements that can take long, each of which the server
   *     would give a statement_timeout of its own
   */
  long timeoutMillis(long queryTimeoutMillis, boolean waitsTwice) {
    if (queryTimeoutMillis == 0 && statementTimeoutMillis == 0) {
      return 0;
    }
    long spent = millisSince(startNanos);
    boolean serverSuffices =
        statementTimeoutMillis == 0 || (!waitsTwice && spent <= SERVER_FIRST_MILLIS);
    long limit =
        earlier(
            queryTimeoutMillis, serverSuffices ? 0 : statementTimeoutMillis + SERVER_FIRST_MILLIS);
    return after(limit, spent);
  }

  /** The timeout that is left of one; 0 is none. */
  static long after(long limit, long spent) {
    return limit == 0 ? 0 : Math.max(Math.min(limit, LEAST_MILLIS), limit - spent);
  }

  private static long earlier(long one, long other) {
    return one == 0 || other == 0 ? one + other : Math.min(one, other);
  }
}
