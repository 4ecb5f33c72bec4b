package io.dpsub.advisor.learn;

import io.dpsub.monitor.Faults;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gives its tasks a turn every few milliseconds, so that no caller has to wake a thread. It forgets
 * a task that has nothing to do, and stops a while after the last.
 */
final class Ticker {
  private static final long PERIOD_MILLIS = 10;
  private static final int IDLE_TICKS = 200;

  interface Task {
    /** It must not wait for a server. */
    void tick();

    boolean needsTicks();
  }

  /** A task's place with the ticker. */
  static final class Registration {
    private final Task task;
    private volatile boolean included;

    Registration(Task task) {
      this.task = task;
    }
  }

  private final ScheduledExecutorService scheduler;
  private final Set<Registration> tasks = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Future<?> ticking;
  private int idleTicks;

  Ticker(ScheduledExecutorService scheduler) {
    this.scheduler = scheduler;
  }

  /** Runs something once, which must not wait for a server. */
  @SuppressWarnings("FutureReturnValueIgnored") // Its faults are contained.
  void after(long nanos, Runnable once) {
    scheduler.schedule(() -> Faults.contain(once), nanos, TimeUnit.NANOSECONDS);
  }

  /** To be called after the task has got something to do. */
  void include(Registration task) {
    if (!task.included) {
      task.included = true;
      tasks.add(task);
      if (ticking == null) {
        start();
      }
    }
  }

  private synchronized void start() {
    if (ticking == null) {
      ticking =
          scheduler.scheduleWithFixedDelay(
              this::tick, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void tick() {
    idleTicks = tasks.isEmpty() ? idleTicks + 1 : 0;
    for (Registration each : List.copyOf(tasks)) {
      Faults.contain(each.task::tick);
      if (!each.task.needsTicks()) {
        tasks.remove(each);
        each.included = false;
        if (each.task.needsTicks()) {
          include(each);
        }
      }
    }
    if (idleTicks >= IDLE_TICKS) {
      stop();
    }
  }

  private synchronized void stop() {
    Objects.requireNonNull(ticking).cancel(false);
    ticking = null;
    idleTicks = 0;
    if (!tasks.isEmpty()) {
      start();
    }
  }
}
