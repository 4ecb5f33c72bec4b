package io.dpsub.stats.collect;

import java.lang.ref.WeakReference;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One database's two connections, for reads of its catalog and for measuring. Its threads and
 * connections exist only while there is work. Nothing is opened or closed under its monitor.
 */
final class CatalogPool {
  private static final int MAX_JOBS = 256;
  private static final Duration IDLE = Duration.ofSeconds(5);

  /** How long connections may idle when only background work is left. */
  private static final Duration BETWEEN_READS = Duration.ofMillis(200);

  /**
   * Reads go on this long after the last close, or an application that connects for each query
   * would never see one finish. DROP DATABASE waits five seconds for other sessions to end.
   */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final Backoff backoff = new Backoff();
  private final OpenConnections users;
  private @Nullable PoolWorkers workers;

  /** Not null while a connection is reserved. Completing it asks for the connection back. */
  private @Nullable CompletableFuture<Unavailable> recall;

  /** Background work that still holds the closed handle keeps it alive. */
  private WeakReference<OpenConnections.@Nullable User> lastUser = new WeakReference<>(null);

  private boolean closeWhenIdle;
  private boolean closed;
  private long lastClosed;
  private long lastEnded = System.nanoTime() - GRACE.toNanos();

  CatalogPool(OpenConnections users) {
    this.users = users;
  }

  void left(OpenConnections.User user) {
    synchronized (this) {
      lastUser = new WeakReference<>(user);
      lastClosed = System.nanoTime();
    }
    review();
  }

  void closeForGood() {
    synchronized (this) {
      closed = true;
    }
    review();
  }

  /** Gives up its connections for a while. Returns whether the server may still be counting any. */
  boolean makeRoom(SQLException refusal) {
    endIf(
        Unavailable.NO_SLOT,
        current -> {
          backoff.failed(refusal);
          return true;
        });
    synchronized (this) {
      return System.nanoTime() - lastEnded < GRACE.toNanos();
    }
  }

  synchronized void recall(Unavailable why) {
    if (recall != null) {
      recall.complete(why);
    }
  }

  synchronized int jobs() {
    return workers == null ? 0 : workers.jobs();
  }

  <T> CompletableFuture<T> submit(ConnectionJob<T> job) {
    review();
    synchronized (this) {
      try {
        if (jobs() >= MAX_JOBS) {
          throw new SQLException("Too many reads wait");
        }
        return workers().submit(job);
      } catch (SQLException e) {
        return CompletableFuture.failedFuture(e);
      }
    }
  }

  ReservedConnection reserve() throws SQLException {
    review();
    CompletableFuture<Unavailable> recalled = new CompletableFuture<>();
    PoolWorkers from;
    synchronized (this) {
      if (users.isEmpty() || recall != null) {
        throw (users.isEmpty() ? Unavailable.CLOSED : Unavailable.RESERVED).exception();
      }
      from = workers();
      recall = recalled;
    }
    try {
      return new ReservedConnection(
          from.reserve(), from.source(), recalled, closeBoth -> released(from, true, closeBoth));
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
    }
    review();
  }

  /** Whose credentials to use; null if nothing may connect any more. */
  private OpenConnections.@Nullable User user() {
    OpenConnections.User user = users.newest();
    if (user == null && System.nanoTime() - lastClosed < GRACE.toNanos()) {
      user = lastUser.get();
    }
    return closed || user == null || user.source.isAbandoned() ? null : user;
  }

  private PoolWorkers workers() throws SQLException {
    OpenConnections.User user = user();
    if (user == null) {
      throw Unavailable.CLOSED.exception();
    }
    if (workers != null) {
      workers.changeTo(user);
    }
    backoff.check(user.loggedIn());
    if (workers == null) {
      closeWhenIdle = false;
      workers = new PoolWorkers(user, backoff, this::review);
    }
    return workers;
  }

  private void review() {
    endIf(Unavailable.CLOSED, this::isUnwanted);
  }

  private boolean isUnwanted(PoolWorkers current) {
    boolean unused = users.isEmpty();
    if (unused) {
      recall(Unavailable.CLOSED);
    }
    OpenConnections.User user = user();
    closeWhenIdle |= current.holdsAbandonedSource();
    long idleNanos = System.nanoTime() - current.lastBusy();
    return user == null
        || (current.jobs() == 0
            && recall == null
            && (closeWhenIdle
                || !current.changeTo(user)
                || idleNanos > (unused ? BETWEEN_READS : IDLE).toNanos()));
  }

  private void endIf(Unavailable why, Predicate<PoolWorkers> unwanted) {
    PoolWorkers ending;
    synchronized (this) {
      ending = workers;
      if (ending == null || !unwanted.test(ending)) {
        return;
      }
      recall(why);
      workers = null;
      lastEnded = System.nanoTime();
    }
    ending.end();
  }
}
