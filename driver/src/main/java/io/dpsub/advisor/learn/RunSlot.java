package io.dpsub.advisor.learn;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Where one connection shows its running statement. The statements of a second share one timer, so
 * a quick one pays for two writes and wakes no thread.
 */
public final class RunSlot {
  private final AtomicBoolean timerSet = new AtomicBoolean();
  private volatile @Nullable WatchedRun current;

  void show(WatchedRun run, Ticker ticker) {
    current = run;
    setTimer(WatchedRun.FIRST_LOOK_NANOS, ticker);
  }

  void clear() {
    current = null;
  }

  boolean shows(WatchedRun run) {
    return run.equals(current);
  }

  private void setTimer(long nanos, Ticker ticker) {
    if (!timerSet.get() && timerSet.compareAndSet(false, true)) {
      ticker.after(nanos, () -> look(ticker));
    }
  }

  private void look(Ticker ticker) {
    timerSet.set(false);
    WatchedRun run = current;
    if (run != null) {
      // A later run must not have to wait for this one's turn.
      setTimer(Math.min(run.look(), WatchedRun.FIRST_LOOK_NANOS), ticker);
    }
  }
}
