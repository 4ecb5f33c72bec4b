package io.dpsub.stats.collect;

import io.dpsub.stats.ConnectionSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.AutoSave;

/** Connections of the application's own pool. Each goes back as soon as its work is done. */
final class BorrowedConnections implements ConnectionSupply {
  /** Long enough for a pool to open a connection. */
  private static final Duration LONGEST_WAIT = Duration.ofMillis(500);

  /** A catalog read may keep the application waiting as long as a quick query of its own would. */
  private static final Duration PATIENCE = Duration.ofMillis(100);

  private final Supplier<ConnectionSource> source;
  private final ScheduledExecutorService clock;
  private final Set<Borrowed> inUse = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable Borrowed> kept = new AtomicReference<>();
  private volatile boolean keep;
  private volatile boolean closed;

  BorrowedConnections(Supplier<ConnectionSource> source, ScheduledExecutorService clock) {
    this.source = source;
    this.clock = clock;
  }

  @Override
  public Taken take() throws SQLException {
    Borrowed borrowed = kept.getAndSet(null);
    if (borrowed == null) {
      Connection lent = openInTime();
      try {
        borrowed = new Borrowed(lent);
      } catch (SQLException | RuntimeException e) {
        lent.close();
        throw e;
      }
    }
    inUse.add(borrowed);
    if (closed) {
      borrowed.close();
      throw Unavailable.CLOSED.exception();
    }
    return borrowed;
  }

  /** An interrupt is the only way to end a wait in a pool's queue. */
  private Connection openInTime() throws SQLException {
    Thread waiter = Thread.currentThread();
    CompletableFuture<Boolean> late = new CompletableFuture<>();
    Runnable giveUp =
        () -> {
          synchronized (late) {
            if (late.complete(true)) {
              waiter.interrupt();
            }
          }
        };
    Future<?> alarm = clock.schedule(giveUp, LONGEST_WAIT.toNanos(), TimeUnit.NANOSECONDS);
    try {
      return source.get().open();
    } catch (SQLException | RuntimeException e) {
      if (late.isDone()) {
        throw Unavailable.WANTED.exception();
      }
      throw e instanceof SQLException refused ? refused : new SQLException(e);
    } finally {
      alarm.cancel(false);
      synchronized (late) {
        if (!late.complete(false)) {
          Thread.interrupted();
        }
      }
    }
  }

  @Override
  public void keepOne(boolean keep) {
    this.keep = keep;
    if (!keep) {
      Optional.ofNullable(kept.getAndSet(null)).ifPresent(Borrowed::giveBack);
    }
  }

  @Override
  public void tick() {
    if (!keep && !inUse.isEmpty() && source.get().isWanted(PATIENCE)) {
      inUse.forEach(Borrowed::cancel);
    }
  }

  /** Work under way is cancelled by {@link #shutDown}, and then gives its connection back. */
  @Override
  public void cutOff(boolean busy) {
    closed = true;
  }

  @Override
  public void shutDown() {
    keepOne(false);
    inUse.forEach(Borrowed::cancel);
  }

  private final class Borrowed implements Taken {
    private final Connection lent;
    private final BaseConnection connection;
    private final boolean autoCommit;
    private final AutoSave autosave;
    private final int networkTimeout;
    private final int prepareThreshold;

    Borrowed(Connection lent) throws SQLException {
      this.lent = lent;
      connection = lent.unwrap(BaseConnection.class);
      autoCommit = connection.getAutoCommit();
      autosave = connection.getAutosave();
      networkTimeout = connection.getNetworkTimeout();
      prepareThreshold = connection.getPrepareThreshold();
      connection.setAutoCommit(true);
      connection.setAutosave(AutoSave.NEVER);
      connection.setPrepareThreshold(0);
    }

    @Override
    public BaseConnection connection() {
      return connection;
    }

    /** Synchronized, so that no cancel is on its way once the application has the connection. */
    synchronized void cancel() {
      try {
        if (inUse.contains(this)) {
          connection.cancelQuery();
        }
      } catch (SQLException closedAlready) {
        // Nothing runs on it.
      }
    }

    @Override
    public void close() {
      synchronized (this) {
        inUse.remove(this);
      }
      if (connection.getQueryExecutor().isClosed() || !kept.compareAndSet(null, this)) {
        giveBack();
      } else if ((!keep || closed) && kept.compareAndSet(this, null)) {
        giveBack();
      }
    }

    void giveBack() {
      try (lent) {
        if (connection.isClosed() || connection.getTransactionState() != TransactionState.IDLE) {
          connection.close();
          // A pool evicts a connection when it sees an error pass through its own wrapper.
          lent.createStatement().close();
          return;
        }
        connection.setAutoCommit(autoCommit);
        connection.setAutosave(autosave);
        connection.setNetworkTimeout(Runnable::run, networkTimeout);
        connection.setPrepareThreshold(prepareThreshold);
        connection.clearWarnings();
      } catch (SQLException | RuntimeException broken) {
        // The pool has been told, or has been closed.
      }
    }
  }
}
