package io.dpsub.evaluate.side;

import io.dpsub.sql.text.Reason;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.SQLException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Looks at the server during a measurement, on the connection that also serves catalog reads. */
final class Watcher {
  /** A shorter run gives up its locks by itself, as soon as a look could make it. */
  private static final long LONG_RUN_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final long IN_A_LONG_RUN_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** Between runs the transaction still holds a snapshot and a connection slot. */
  private static final long OTHERWISE_NANOS = TimeUnit.SECONDS.toNanos(1);

  /**
   * A look may be queued behind a catalog read that waits for the DDL that waits for us, or in
   * PgBouncer, with the application, for the server connection that we hold.
   */
  private static final long QUEUED_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

  private static final long UNANSWERED_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final StatisticsCollector pool;
  private final TransactionStart start;
  private final boolean sharded;

  private @Nullable CompletableFuture<ServerActivity> look;
  private long sentAt = System.nanoTime();
  private boolean sawRun;

  Watcher(StatisticsCollector pool, TransactionStart start, boolean sharded) {
    this.sharded = sharded;
    this.pool = pool;
    this.start = start;
  }

  /** Waits for a first look, which may have to open the connection. */
  @Nullable Reason first() {
    try {
      send().get(start.proxied() ? QUEUED_NANOS : UNANSWERED_NANOS, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Reason.NOT_WATCHED;
    } catch (TimeoutException e) {
      return Reason.NOT_WATCHED;
    } catch (ExecutionException e) {
      return e.getCause() instanceof SQLException refusal
          ? Refusals.reason(refusal)
          : Reason.NOT_WATCHED;
    }
    return objection(sentAt);
  }

  /** Why the measurement must stop, or null. It does not wait. */
  @Nullable Reason objection(long runBegan) {
    long age = System.nanoTime() - sentAt;
    if (look == null) {
      boolean longRun = System.nanoTime() - runBegan >= LONG_RUN_NANOS;
      boolean mayGoOn = sawRun || sentAt - runBegan < LONG_RUN_NANOS;
      look = age < (longRun && mayGoOn ? IN_A_LONG_RUN_NANOS : OTHERWISE_NANOS) ? null : send();
      return null;
    }
    if (!look.isDone()) {
      long patience = start.proxied() || pool.pendingJobs() > 1 ? QUEUED_NANOS : UNANSWERED_NANOS;
      return age > patience ? Reason.NOT_WATCHED : null;
    }
    try {
      ServerActivity activity = look.join();
      if (!activity.server().equals(start.server())) {
        return Reason.OTHER_SERVER;
      }
      sawRun = activity.measuring();
      if (activity.waitedFor()) {
        return Reason.BLOCKED_ANOTHER;
      }
      return activity.freeSlots() < SideConnection.MARGIN ? Reason.FEW_CONNECTION_SLOTS : null;
    } catch (CompletionException | CancellationException e) {
      return Reason.NOT_WATCHED;
    } finally {
      look = null;
    }
  }

  private CompletableFuture<ServerActivity> send() {
    sentAt = System.nanoTime();
    look =
        pool.submit(
            connection -> {
              ServerActivity here = ServerActivity.read(connection, start.process());
              return sharded ? here.withWorkers(connection, start.process()) : here;
            });
    return look;
  }
}
