package io.dpsub.stats.collect;

import io.dpsub.stats.BackgroundThreads;
import io.dpsub.stats.ConnectionSource;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The threads and connections of one stretch of a pool's work. */
final class PoolWorkers {
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration NETWORK_TIMEOUT =
      PooledConnections.STATEMENT_TIMEOUT.plusSeconds(1);

  private final Set<CompletableFuture<?>> jobs =
      Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
  private final ScheduledExecutorService clock =
      Executors.newScheduledThreadPool(1, BackgroundThreads::forStatistics);
  private final Semaphore connections = new Semaphore(PooledConnections.SIZE, true);
  private final Set<ConnectionSource> opened = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads;
  private final ConnectionSupply supply;
  private final boolean borrows;
  private final Backoff backoff;
  private final Runnable onChange;
  private volatile OpenConnections.User user;
  private volatile boolean reserved;
  private volatile boolean ended;
  private volatile long lastBusy = System.nanoTime();

  /** The listener hears of each job's end, and of the passing of time. */
  @SuppressWarnings("FutureReturnValueIgnored") // They repeat until the clock is shut down.
  PoolWorkers(OpenConnections.User first, Backoff backoff, Runnable onChange) {
    user = first;
    this.backoff = backoff;
    this.onChange = onChange;
    borrows = first.source.lends();
    // Reads take only one connection from the application's pool.
    threads =
        Executors.newFixedThreadPool(
            borrows ? 1 : PooledConnections.SIZE, BackgroundThreads::forStatistics);
    supply =
        borrows
            ? new BorrowedConnections(this::source, clock)
            : new PooledConnections(this::open, backoff, clock);
    for (Runnable task : List.of(onChange, supply::tick)) {
      clock.scheduleWithFixedDelay(task, TICK.toNanos(), TICK.toNanos(), TimeUnit.NANOSECONDS);
    }
  }

  /** Takes further connections from this source. False if it is of the other kind. */
  boolean changeTo(OpenConnections.User newer) {
    boolean sameKind = newer.source.lends() == borrows;
    user = sameKind ? newer : user;
    return sameKind;
  }

  ConnectionSource source() {
    return user.source;
  }

  private Connection open() throws SQLException {
    ConnectionSource current = source();
    Connection connection = current.open();
    opened.add(current);
    return connection;
  }

  /** Whether a pooled connection may keep alive a data source that its application is done with. */
  boolean holdsAbandonedSource() {
    return opened.stream().anyMatch(ConnectionSource::isAbandoned);
  }

  int jobs() {
    return jobs.size();
  }

  long lastBusy() {
    return lastBusy;
  }

  <T> CompletableFuture<T> submit(ConnectionJob<T> job) {
    CompletableFuture<T> result = new CompletableFuture<>();
    jobs.add(result);
    threads.execute(() -> run(job, result));
    return result;
  }

  @SuppressWarnings("CollectionUndefinedEquality") // The set goes by identity.
  private <T> void run(ConnectionJob<T> job, CompletableFuture<T> result) {
    try {
      result.complete(use(job));
    } catch (SQLException | RuntimeException | Error e) {
      result.completeExceptionally(e);
    } finally {
      lastBusy = System.nanoTime();
      jobs.remove(result);
      onChange.run();
    }
  }

  /** Runs a job, and once more on a new connection if the server had closed the first. */
  private <T> T use(ConnectionJob<T> job) throws SQLException {
    for (boolean retried = false; ; retried = true) {
      ConnectionSupply.Taken taken = take();
      Connection connection = taken.connection();
      try {
        T result = runBounded(job, connection);
        backoff.succeeded();
        return result;
      } catch (SQLException e) {
        if (!connection.isClosed() || ended) {
          throw e;
        }
        if (retried || e.getCause() instanceof SocketTimeoutException) {
          backoff.failed(e);
          throw e;
        }
      } finally {
        taken.close();
        connections.release();
      }
    }
  }

  private static <T> T runBounded(ConnectionJob<T> job, Connection connection) throws SQLException {
    connection.setNetworkTimeout(Runnable::run, (int) NETWORK_TIMEOUT.toMillis());
    return job.run(connection);
  }

  private ConnectionSupply.Taken take() throws SQLException {
    try {
      connections.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Unavailable.CLOSED.exception();
    }
    try {
      backoff.check();
      return supply.take();
    } catch (SQLException | RuntimeException e) {
      connections.release();
      // A pool that cannot spare two connections may well spare one.
      if (borrows
          && e instanceof SQLException refusal
          && (!reserved || Backoff.isRefusedLogin(refusal))) {
        backoff.failedToConnect(refusal);
      }
      throw e instanceof SQLException refusal ? refusal : new SQLException(e);
    }
  }

  /** A connection for the caller's thread. {@link #unreserve} must follow, whatever happens. */
  ConnectionSupply.Taken reserve() throws SQLException {
    reserved = true;
    ConnectionSupply.Taken taken = take();
    supply.keepOne(true);
    return taken;
  }

  void unreserve(boolean taken) {
    if (taken) {
      connections.release();
    }
    supply.keepOne(false);
    reserved = false;
    lastBusy = System.nanoTime();
  }

  /** Returns at once. */
  void end() {
    ended = true;
    threads.shutdownNow();
    supply.cutOff(reserved || !jobs.isEmpty());
    List<CompletableFuture<?>> unfinished = new ArrayList<>(jobs);
    BackgroundThreads.forStatistics(
            () -> {
              unfinished.forEach(
                  job -> job.completeExceptionally(new SQLException("The collector was closed")));
              supply.shutDown();
              clock.shutdownNow();
            })
        .start();
  }
}
