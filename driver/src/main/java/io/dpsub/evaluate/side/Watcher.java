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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Looks at the server during a measurement, on the connection that also serves catalog reads. */
final class Watcher {
  private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

  /**
   * A look may be queued behind a catalog read that waits for the DDL that waits for us, or in
   * PgBouncer, with the application, for the server connection that we hold.
   */
  private static final long QUEUED_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

  private static final long UNANSWERED_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final StatisticsCollector pool;
  private final TransactionStart start;
  private final Function<ServerActivity, @Nullable Reason> judge;
  private @Nullable CompletableFuture<ServerActivity> look;
  private long sentAt = System.nanoTime() - INTERVAL_NANOS;

  /** The judge sees each look that found nobody waiting, and may have an objection of its own. */
  Watcher(
      StatisticsCollector pool,
      TransactionStart start,
      Function<ServerActivity, @Nullable Reason> judge) {
    this.pool = pool;
    this.start = start;
    this.judge = judge;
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
    return objection();
  }

  /** Why the measurement must stop, or null. It does not wait. */
  @Nullable Reason objection() {
    long age = System.nanoTime() - sentAt;
    if (look == null) {
      look = age < INTERVAL_NANOS ? null : send();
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
      return activity.waitedFor() ? Reason.BLOCKED_ANOTHER : judge.apply(activity);
    } catch (CompletionException | CancellationException e) {
      return Reason.NOT_WATCHED;
    } finally {
      look = null;
    }
  }

  private CompletableFuture<ServerActivity> send() {
    sentAt = System.nanoTime();
    look = pool.submit(connection -> ServerActivity.read(connection, start.process()));
    return look;
  }
}
