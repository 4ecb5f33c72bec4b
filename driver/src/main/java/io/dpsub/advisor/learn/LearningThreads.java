package io.dpsub.advisor.learn;

import io.dpsub.stats.BackgroundThreads;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads and the memory that the databases of a JVM share. Each thread ends when idle. */
public final class LearningThreads {
  private static final long IDLE_SECONDS = 2;
  private static final int READERS = 4;

  /** One thread may read plan files while the other ticks. */
  final ScheduledThreadPoolExecutor scheduler;

  /** A thread for each database that is being measured. */
  final ThreadPoolExecutor measurers;

  final Ticker ticker;
  final MemoryBudget budget = new MemoryBudget();
  private final ThreadPoolExecutor readers;

  public LearningThreads() {
    // After a shutdown, connections that are still open go on without learning.
    RejectedExecutionHandler drop = new ThreadPoolExecutor.DiscardPolicy();
    scheduler = new ScheduledThreadPoolExecutor(2, BackgroundThreads.named("dpsub-ticker"), drop);
    scheduler.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    scheduler.setRemoveOnCancelPolicy(true);
    measurers =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            BackgroundThreads.named("dpsub-learner"),
            drop);
    readers =
        new ThreadPoolExecutor(
            READERS,
            READERS,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            BackgroundThreads.named("dpsub-reader"));
    all().forEach(pool -> pool.allowCoreThreadTimeOut(true));
    ticker = new Ticker(scheduler);
  }

  /** Where texts are read for callers that must be able to stop waiting. */
  public ThreadPoolExecutor readers() {
    return readers;
  }

  /** Drops what is queued, and interrupts what runs. */
  public void shutDown() {
    all().forEach(ThreadPoolExecutor::shutdownNow);
  }

  private List<ThreadPoolExecutor> all() {
    return List.of(scheduler, measurers, readers);
  }
}
