package io.dpsub.jdbc.wrap;

import io.dpsub.pin.SqlAction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Tells whether the application's threads are kept waiting for a pool that we borrow from. */
public final class WaitingCallers {
  /** A wait that has ended is remembered for longer than it takes a watcher to ask again. */
  private static final long MEMORY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final long NOTICEABLE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private final AtomicInteger waiting = new AtomicInteger();
  private final AtomicInteger borrowed = new AtomicInteger();
  private volatile long lastProgress;
  private volatile long lastWait;
  private volatile long lastWaitEnded;

  /** Makes the application's call for a connection. */
  public <T> T during(SqlAction<T> opener) throws SQLException {
    long start = System.nanoTime();
    if (waiting.get() == 0) {
      lastProgress = start;
    }
    waiting.incrementAndGet();
    try {
      return opener.call();
    } finally {
      long end = System.nanoTime();
      lastProgress = end;
      waiting.decrementAndGet();
      if (end - start > NOTICEABLE_NANOS && borrowed.get() > 0) {
        lastWait = end - start;
        lastWaitEnded = end;
      }
    }
  }

  void countBorrowed(int change) {
    borrowed.addAndGet(change);
  }

  boolean haveWaited(Duration patience) {
    long now = System.nanoTime();
    return (waiting.get() > 0 && now - lastProgress >= patience.toNanos())
        || (lastWait >= patience.toNanos() && now - lastWaitEnded < MEMORY_NANOS);
  }
}
