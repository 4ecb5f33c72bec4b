package io.dpsub.evaluate.side;

import io.dpsub.sql.text.Reason;
import io.dpsub.stats.BackgroundThreads;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/**
 * A repeatable-read, read-only transaction that holds the right to measure in its database. A
 * thread of its own stops it when it is in somebody's way. Closing rolls it back.
 */
public final class MeasuringTransaction implements Admission, AutoCloseable {
  /** A snapshot on a standby can hold up replay, and no view shows that it does. */
  private static final Duration ON_A_STANDBY = Duration.ofSeconds(5);

  /** Deadlines are rounded up on their way to the server. */
  private static final Duration ROUNDING = Duration.ofMillis(2);

  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  /** A cancel does not release locks. If the holder is slow to close, the connection is cut. */
  private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final BaseConnection connection;
  private final boolean inRecovery;
  private final Duration limit;
  private final Reason atLimit;
  private final Duration statementTimeout;
  private final Consumer<@Nullable Reason> afterwards;
  private final long began = System.nanoTime();
  private final CompletableFuture<Reason> stopped = new CompletableFuture<>();
  private volatile @Nullable Thread watching;
  private volatile boolean closing;
  private volatile long runBegan = began;

  /**
   * Takes its limits from the settings that the transaction has now.
   *
   * @param afterwards hears of the end, and of the reason if the transaction was stopped
   */
  MeasuringTransaction(
      BaseConnection connection,
      boolean inRecovery,
      boolean brief,
      Consumer<@Nullable Reason> afterwards)
      throws SQLException {
    this.connection = connection;
    this.inRecovery = inRecovery;
    this.afterwards = afterwards;
    TransactionStart.Timeouts timeouts = TransactionStart.Timeouts.read(connection);
    statementTimeout = timeouts.statement();
    // At transaction_timeout the server would end the session, and log that.
    Duration allowed = timeouts.transaction().multipliedBy(3).dividedBy(4);
    boolean standbyFirst = brief && ON_A_STANDBY.compareTo(allowed) < 0;
    limit = standbyFirst ? ON_A_STANDBY : allowed;
    atLimit = standbyFirst ? Reason.STANDBY_TIME_LIMIT : Reason.TRANSACTION_TIME_LIMIT;
  }

  /**
   * A pgjdbc connection with autocommit off and the session's statement_timeout, which must not be
   * raised. Undo with savepoints, and leave the end of the transaction to {@link #close}.
   */
  public Connection connection() {
    return connection;
  }

  public boolean inRecovery() {
    return inRecovery;
  }

  /** No run may take longer, so an original that does is never compared. */
  public Duration longestRun() {
    return Collections.min(List.of(statementTimeout.minus(ROUNDING), limit));
  }

  /** Call it before each run. Gives the deadline that the run may have, at most the wanted one. */
  public long beginRun(long wantedNanos) {
    runBegan = System.nanoTime();
    return Math.max(
        1, Math.min(wantedNanos, Math.min(longestRun().toNanos(), remaining().toNanos())));
  }

  /** The {@link System#nanoTime} at which the latest run began. */
  long runBegan() {
    return runBegan;
  }

  /** The time until the transaction is stopped for its age. */
  public Duration remaining() {
    Duration left = limit.minusNanos(System.nanoTime() - began);
    return left.isNegative() ? Duration.ZERO : left;
  }

  /**
   * Why the transaction was stopped, or null. Ask after each statement: once there is a reason, the
   * run counts for nothing and the transaction must be closed at once.
   */
  public @Nullable Reason stopped() {
    return stopped.getNow(null);
  }

  /** Cancels what runs, and all that follows. Any thread may call this; it does not block. */
  public void stop(Reason reason) {
    stopped.complete(reason);
    Optional.ofNullable(watching).ifPresent(LockSupport::unpark);
  }

  /**
   * Starts the thread that asks for a reason to stop, many times a second.
   *
   * @param mayCut whether the connection is ours to cut off
   */
  void watch(Supplier<@Nullable Reason> objection, boolean mayCut) {
    Thread thread =
        BackgroundThreads.named("dpsub-watcher")
            .newThread(
                () -> {
                  awaitObjection(objection);
                  cancelUntilClosed(mayCut);
                });
    watching = thread;
    thread.start();
  }

  private void awaitObjection(Supplier<@Nullable Reason> objection) {
    try {
      while (!closing && !stopped.isDone()) {
        Reason reason = remaining().isZero() ? atLimit : objection.get();
        if (reason == null) {
          LockSupport.parkNanos(TICK_NANOS);
        } else {
          stopped.complete(reason);
        }
      }
    } catch (RuntimeException e) {
      stopped.complete(Reason.INTERNAL_ERROR);
    }
  }

  /** A cancel that arrives between two statements is lost, so it is repeated. */
  private void cancelUntilClosed(boolean mayCut) {
    long since = System.nanoTime();
    while (cancel() && !connection.getQueryExecutor().isClosed()) {
      long sent = System.nanoTime();
      while (!closing && System.nanoTime() - sent < 2 * TICK_NANOS) {
        LockSupport.parkNanos(TICK_NANOS);
      }
      if (mayCut && System.nanoTime() - since > GRACE_NANOS) {
        cut();
      }
    }
  }

  /** Synchronized, so that no cancel is on its way when the connection has another user. */
  private synchronized boolean cancel() {
    if (closing) {
      return false;
    }
    try {
      connection.getQueryExecutor().sendQueryCancel();
    } catch (SQLException unreachable) {
      // The connection is cut next.
    }
    return true;
  }

  private synchronized void cut() {
    if (!closing) {
      connection.getQueryExecutor().abort();
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      if (closing) {
        return;
      }
      // The server may still be running what a lost connection sent.
      if (connection.getQueryExecutor().isClosed()) {
        cancel();
      }
      closing = true;
    }
    Optional.ofNullable(watching).ifPresent(LockSupport::unpark);
    afterwards.accept(stopped());
  }
}
