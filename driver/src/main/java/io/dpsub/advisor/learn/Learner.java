package io.dpsub.advisor.learn;

import io.dpsub.advisor.history.Histories;
import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.advisor.history.StatementHistory;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.advisor.statement.ParsedText;
import io.dpsub.advisor.statement.StatementReader;
import io.dpsub.advisor.store.Use;
import io.dpsub.evaluate.side.SideConnection;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.collect.StatisticsCollector;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Learns from the slow runs of one database, one measurement at a time. Thread-safe. */
public final class Learner {
  /** Short runs are many and earn little, so only a few are taken in at each tick. */
  private static final long SHORT_RUN_NANOS = 25_000_000;

  private static final int SHORT_RUNS_A_TICK = 32;
  private static final Duration SAMPLE_LIFE = Duration.ofMinutes(2);

  /** An application without a pool opens its next connection soon, if it opens one. */
  private static final Duration SAMPLE_LIFE_WHEN_CLOSED = Duration.ofSeconds(3);

  private static final int POLL_WHILE_BUSY_SECONDS = 5;
  private static final Duration WAIT_AT_LAST_CLOSE = Duration.ofMillis(100);

  private record Report(Execution execution, ObservedRun run) {}

  private final LearningThreads threads;
  private final Histories histories;
  private final StatementReader readings;
  private final SideConnection connection = new SideConnection();
  private final SideJobs side = new SideJobs(connection);

  private final WaitingSamples samples;
  private final Ticker.Registration ticks = new Ticker.Registration(new Turns());
  private final BlockingQueue<Report> reports = new LinkedBlockingQueue<>();
  private final BlockingQueue<WatchedRun> rescues = new LinkedBlockingQueue<>();
  private final Semaphore measuring = new Semaphore(1);

  private final StatisticsCollector statistics;
  private final Lock takingIn = new ReentrantLock();

  private @Nullable Future<?> polling;
  private int pollsWhileBusy;

  public Learner(
      LearningThreads threads,
      Histories histories,
      StatementReader readings,
      StatisticsCollector statistics) {
    this.statistics = statistics;
    this.threads = threads;
    this.histories = histories;
    this.readings = readings;
    samples = new WaitingSamples(threads.budget, System::nanoTime);
  }

  /** A connection has opened. While any is open, the plan files are watched. */
  public synchronized void wake() {
    if (polling == null) {
      polling = threads.scheduler.scheduleWithFixedDelay(this::pollIfDue, 0, 1, TimeUnit.SECONDS);
    }
  }

  /** After the last connection the JVM may end at once, so what it has earned is stored now. */
  public void rest() {
    stopPollingIfUnused();
    try {
      takeInReports(WAIT_AT_LAST_CLOSE.toNanos());
      if (histories.hasMuchToSave()) {
        if (measuring.tryAcquire(WAIT_AT_LAST_CLOSE.toNanos(), TimeUnit.NANOSECONDS)) {
          measuring.release();
        }
        histories.save(true);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void stopPollingIfUnused() {
    if (polling != null && !statistics.isInUse()) {
      polling.cancel(false);
      polling = null;
    }
  }

  /** Shows the ticker a run that may be rescued, until {@link WatchedRun#end}. */
  public WatchedRun watch(RunSlot slot, WatchedRun.Caller caller, long startNanos) {
    WatchedRun call = new WatchedRun(this, slot, caller, startNanos);
    slot.show(call, threads.ticker);
    return call;
  }

  /** On a busy server a short run's time is mostly waiting, and every statement has such runs. */
  public boolean ignores(long nanos) {
    return nanos < SHORT_RUN_NANOS && connection.wasBusyLately();
  }

  /** Hands over a slow run of the original. It is dropped if too much is waiting. */
  public void report(Execution execution, ObservedRun run) {
    boolean crowded = run.nanos() < SHORT_RUN_NANOS && reports.size() >= SHORT_RUNS_A_TICK;
    if (!crowded && threads.budget.take(execution.bytes())) {
      reports.add(new Report(execution, run));
      threads.ticker.include(ticks);
    }
  }

  /** Takes in a run whose use is known, and has it measured if that is due. */
  public void ran(Execution execution, ObservedRun run, StatementHistory history, Use use) {
    history.ran(use, execution.isCapped(), run, execution.valuesHash());
    if (execution.options().learn() && history.isMeasuringDue(use)) {
      offer(execution, run, history, use);
    }
  }

  /** Why nothing can be measured at the moment, or null. */
  public @Nullable Reason obstacle() {
    return side.obstacle();
  }

  /** Why this execution can never be measured, or null. */
  public static @Nullable Reason obstacle(Execution execution, ParsedText read) {
    return SideJobs.lastingObstacle(execution, read);
  }

  /**
   * Waits until the runs so far are measured and stored, but for those that wait for a side
   * connection. False if the time ran out.
   */
  public boolean awaitIdle(Duration limit) throws InterruptedException {
    long end = System.nanoTime() + limit.toNanos();
    takeInReports(limit.toNanos());
    while (measuring.tryAcquire(end - System.nanoTime(), TimeUnit.NANOSECONDS)) {
      if (!hasWork() || threads.measurers.isShutdown()) {
        measuring.release();
        poll();
        histories.store().awaitExchange(Duration.ofNanos(end - System.nanoTime()));
        Faults.contain(histories::refresh);
        return true;
      }
      threads.measurers.execute(this::work);
    }
    return false;
  }

  /** Ends the measurement that is under way, if any. */
  public void stop() {
    side.stop();
  }

  void offerRescue(WatchedRun call) {
    rescues.add(call);
    threads.ticker.include(ticks);
    startWork();
  }

  private void offer(
      Execution execution, ObservedRun run, StatementHistory history, @Nullable Use use) {
    long now = System.nanoTime();
    samples.offer(new Sample(execution, run, history, use, now, now));
    threads.ticker.include(ticks);
  }

  private void pollIfDue() {
    // A wrapped pool is closed without our being told.
    stopPollingIfUnused();
    if (!isServerBusy() || ++pollsWhileBusy % POLL_WHILE_BUSY_SECONDS == 0) {
      poll();
    }
  }

  private void poll() {
    Faults.contain(histories::refresh);
    Faults.contain(() -> histories.save(false));
  }

  /** Whoever is at it already may be reading a plan file. */
  private void takeInReports(long patienceNanos) throws InterruptedException {
    if (takingIn.tryLock(patienceNanos, TimeUnit.NANOSECONDS)) {
      try {
        for (int left = reports.size(); left > 0; left--) {
          Report report = reports.remove();
          threads.budget.giveBack(report.execution().bytes());
          Faults.contain(() -> takeIn(report.execution(), report.run()));
        }
      } finally {
        takingIn.unlock();
      }
    }
  }

  private void takeIn(Execution execution, ObservedRun run) {
    StatementHistory history = histories.of(readings.id(execution), execution.text());
    boolean worthReading = history.earn(run);
    ParsedText read = readings.cached(execution, statistics);
    if (read != null && read.refusal(execution) == null) {
      ran(execution, run, history, read.use(execution));
    } else if (read != null) {
      Measurer.noteRefusal(execution, read, history);
    } else if (worthReading && (execution.options().learn() || history.savingNanos() > 0)) {
      offer(execution, run, history, null);
    }
  }

  private boolean hasWork() {
    return !isServerBusy() && (!rescues.isEmpty() || samples.hasReady()) && statistics.isInUse();
  }

  private boolean isServerBusy() {
    return connection.obstacle() == Reason.SERVER_BUSY;
  }

  private void startWork() {
    if (measuring.availablePermits() > 0 && hasWork() && measuring.tryAcquire()) {
      threads.measurers.execute(this::work);
    }
  }

  /** Whoever starts this holds the permit, and passes it on. */
  private void work() {
    try {
      while (hasWork() && !threads.measurers.isShutdown()) {
        Faults.contain(this::doNext);
      }
    } finally {
      measuring.release();
    }
  }

  private void doNext() {

    WatchedRun call = rescues.poll();
    Sample sample = call == null ? samples.take() : null;
    long start = System.nanoTime();
    try {
      if (call != null) {
        Execution execution = call.describe();
        if (execution != null && mustWaitToBeRead(execution)) {
          call.lookAgainLater();
        } else if (execution != null) {
          new Rescuer(histories, readings, side).rescue(call, statistics);
        }
      } else if (sample != null && mustWaitToBeRead(sample.execution())) {
        sample.history().couldNotMeasure(Reason.SERVER_BUSY);
        Monitor.global().countNotMeasured(Reason.SERVER_BUSY);
        samples.offer(sample);
      } else if (sample != null) {
        new Measurer(histories, readings, side, samples).measure(sample, statistics);
      }
    } finally {
      // A look that was refused is no work, or the pause would never end.
      connection.worked(isServerBusy() ? 0 : System.nanoTime() - start);
    }
  }

  /** Parsing and searching take processors too, which the server may share with this JVM. */
  private boolean mustWaitToBeRead(Execution execution) {
    return execution.options().learn()
        && obstacle() == null
        && readings.cached(execution, statistics) == null
        && SideJobs.lastingObstacle(execution, null) == null
        && !connection.admitsWork(statistics);
  }

  private final class Turns implements Ticker.Task {
    private static final int TICKS_A_TURN_WHILE_BUSY = 25;
    private int ticksWhileBusy;

    @Override
    public void tick() {
      if (isServerBusy() && ++ticksWhileBusy % TICKS_A_TURN_WHILE_BUSY != 0) {
        return;
      }
      try {
        takeInReports(0);
      } catch (InterruptedException shutDown) {
        Thread.currentThread().interrupt();
      }
      rescues.removeIf(WatchedRun::hasEnded);
      samples.dropOlderThan(statistics.isInUse() ? SAMPLE_LIFE : SAMPLE_LIFE_WHEN_CLOSED);
      startWork();
    }

    @Override
    public boolean needsTicks() {
      return !reports.isEmpty()
          || !rescues.isEmpty()
          || !samples.isEmpty()
          || measuring.availablePermits() == 0;
    }
  }
}
