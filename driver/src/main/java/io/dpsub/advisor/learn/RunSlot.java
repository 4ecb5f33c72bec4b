package io.dpsub.advisor.learn;

import org.jspecify.annotations.Nullable;

/**
 * Where one connection shows the ticker its running statement. A quick statement thereby pays for
 * two writes, and not for a timer.
 */
public final class RunSlot implements Ticker.Task {
  private final Ticker.Registration registration = new Ticker.Registration(this);
  private volatile @Nullable WatchedRun current;

  void show(WatchedRun call, Ticker ticker) {
    current = call;
    ticker.include(registration);
  }

  void clear() {
    current = null;
  }

  @Override
  public void tick() {
    WatchedRun call = current;
    if (call != null) {
      call.look();
    }
  }

  @Override
  public boolean needsTicks() {
    return current != null;
  }
}
