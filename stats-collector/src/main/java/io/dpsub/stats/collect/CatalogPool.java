package io.dpsub.stats.collect;

import io.dpsub.stats.ConnectionSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One database's two connections, for reads of its catalog and for measuring. Its threads and
 * connections exist only while there is work.
 */
final class CatalogPool {
  private static final int MAX_JOBS = 256;
  private static final Duration IDLE = Duration.ofSeconds(5);

  /** How long connections may idle when only background work is left. */
  private static final Duration BETWEEN_READS = Duration.ofMillis(200);

  /** Well within the five seconds for which DROP DATABASE waits for other sessions to end. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final Backoff backoff = new Backoff();

  /** One for each open handle, the newest last: its password is the likeliest to work. */
  private final Deque<ConnectionSource> sources = new ArrayDeque<>();

  /** Those of the handles that stand for the application's connections. */
  private final Deque<ConnectionSource> users = new ArrayDeque<>();

  private @Nullable PoolWorkers workers;

  /** Not null while a connection is reserved. Completing it asks for the connection back. */
  private @Nullable CompletableFuture<Unavailable> recall;

  private boolean closeWhenIdle;
  private long lastClosed;
  private long lastEnded = System.nanoTime() - GRACE.toNanos();

  synchronized void open(ConnectionSource source, boolean user) {
    dropAbandoned();
    sources.addLast(source);
    if (user) {
      users.addLast(source);
    }
    if (workers != null) {
      workers.changeTo(source);
    }
  }

  /**
   * With the last handle, closes once the reads under way are done. Without that grace, an
   * application that opens a connection for each query would never see one finish.
   */
  synchronized void close(ConnectionSource source, boolean user) {
    sources.removeLastOccurrence(source);
    if (user) {
      users.removeLastOccurrence(source);
    }
    dropAbandoned();
    if (users.isEmpty()) {
      recall(Unavailable.CLOSED);
    }
    lastClosed = System.nanoTime();
    endIfUnwanted();
  }

  private void dropAbandoned() {
    sources.removeIf(ConnectionSource::isAbandoned);
    users.removeIf(ConnectionSource::isAbandoned);
  }

  synchronized void closeNow() {
    sources.clear();
    users.clear();
    end(Unavailable.CLOSED);
  }

  /** Gives up its connections for a while. Returns whether the server may still be counting any. */
  synchronized boolean makeRoom(SQLException refusal) {
    if (workers != null) {
      backoff.failed(refusal);
      end(Unavailable.NO_SLOT);
    }
    return System.nanoTime() - lastEnded < GRACE.toNanos();
  }

  synchronized void recall(Unavailable why) {
    if (recall != null) {
      recall.complete(why);
    }
  }

  synchronized boolean isInUse() {
    dropAbandoned();
    return !sources.isEmpty();
  }

  synchronized int jobs() {
    return workers == null ? 0 : workers.jobs();
  }

  synchronized <T> CompletableFuture<T> submit(ConnectionJob<T> job) {
    try {
      PoolWorkers started = workers(sources.peekLast());
      if (started.jobs() >= MAX_JOBS) {
        throw new SQLException("Too many reads wait");
      }
      return started.submit(job);
    } catch (SQLException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** From this source if it is still in use, since two of them may lead to different hosts. */
  ReservedConnection reserve(ConnectionSource wanted) throws SQLException {
    CompletableFuture<Unavailable> recalled = new CompletableFuture<>();
    ConnectionSource source;
    PoolWorkers from;
    synchronized (this) {
      if (users.isEmpty() || recall != null) {
        throw (users.isEmpty() ? Unavailable.CLOSED : Unavailable.RESERVED).exception();
      }
      source = users.contains(wanted) ? wanted : users.getLast();
      from = workers(source);
      from.changeTo(source);
      recall = recalled;
    }
    try {
      return new ReservedConnection(
          from.reserve(), source, recalled, closeBoth -> released(from, true, closeBoth));
    } catch (SQLException | RuntimeException e) {
      released(from, false, false);
      throw e;
    }
  }

  private void released(PoolWorkers from, boolean taken, boolean closeBoth) {
    from.unreserve(taken);
    synchronized (this) {
      recall = null;
      closeWhenIdle = closeBoth;
      endIfUnwanted();
    }
  }

  private PoolWorkers workers(@Nullable ConnectionSource source) throws SQLException {
    backoff.check();
    if (source != null && workers != null && isIdle(workers) && !workers.changeTo(source)) {
      end(Unavailable.CLOSED);
    }
    if (workers == null) {
      if (source == null) {
        throw new SQLException("The collector is closed");
      }
      closeWhenIdle = false;
      workers = new PoolWorkers(source, backoff, this::endIfUnwanted);
    }
    return workers;
  }

  private boolean isIdle(PoolWorkers current) {
    return current.jobs() == 0 && recall == null;
  }

  private synchronized void endIfUnwanted() {
    if (workers == null) {
      return;
    }
    long now = System.nanoTime();
    boolean idle = isIdle(workers);
    closeWhenIdle |= workers.holdsAbandonedSource();
    Duration kept = users.isEmpty() ? BETWEEN_READS : IDLE;
    if (sources.isEmpty()
        ? idle || now - lastClosed > GRACE.toNanos()
        : idle && (closeWhenIdle || now - workers.lastBusy() > kept.toNanos())) {
      end(Unavailable.CLOSED);
    }
  }

  private void end(Unavailable why) {
    recall(why);
    PoolWorkers ending = workers;
    workers = null;
    if (ending != null) {
      lastEnded = System.nanoTime();
      ending.end();
    }
  }
}
