package io.dpsub.pin;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One run of the caller's own statement, begun outside any transaction, which another thread may
 * stop once it has found a faster form.
 *
 * <p>A proxy can hold the protocol's cancel request back until it hits a later statement. So the
 * server is asked on a connection of ours, and the caller waits for its reply.
 */
public final class StoppableOriginal {
  private static final String STARTED = "(extract(epoch FROM query_start) * 1e6)::pg_catalog.int8";
  private static final String AGE = "extract(epoch FROM pg_catalog.now() - query_start) * 1e9";

  /** The server's clock may run a little ahead of ours. */
  private static final double DRIFT = 1.01;

  private static final CompletableFuture<Boolean> ENDED = CompletableFuture.completedFuture(false);

  private final ServerSession session;
  private final long timeoutMillis;
  private final long startNanos;

  /** Null while it runs undisturbed, then whether a signal of ours went out, and at last ENDED. */
  private final AtomicReference<@Nullable CompletableFuture<Boolean>> signal =
      new AtomicReference<>();

  StoppableOriginal(ServerSession session, long timeoutMillis, long startNanos) {
    this.session = session;
    this.timeoutMillis = timeoutMillis;
    this.startNanos = startNanos;
  }

  /** Waits for a signal that is under way, and says whether one may have been sent. */
  boolean end() {
    CompletableFuture<Boolean> sent = signal.getAndSet(ENDED);
    return sent != null && sent.join();
  }

  /** Whether the caller's timeout would still let a form with this guard run. */
  public boolean leavesTimeFor(Guard guard) {
    return guard.fits(timeoutMillis, CallTime.millisSince(startNanos));
  }

  /**
   * Cancels the run, from another thread. False if it has ended, or its backend was not found.
   *
   * @param ours another connection of the same login, in autocommit mode
   */
  public boolean stop(Connection ours) throws SQLException {
    try (Statement statement = ours.createStatement()) {
      Optional<Long> started = identify(statement);
      CompletableFuture<Boolean> sending = new CompletableFuture<>();
      if (started.isEmpty() || !signal.compareAndSet(null, sending)) {
        return false;
      }
      boolean sent = true; // Unless the server says otherwise.
      try {
        String cancel =
            backend("pg_catalog.pg_cancel_backend(pid)")
                + " AND "
                + STARTED
                + " = "
                + started.get();
        sent = statement.executeQuery(cancel + Envelope.MARK).next();
        return sent;
      } finally {
        sending.complete(sent);
        if (!sent) {
          signal.compareAndSet(sending, null);
        }
      }
    }
  }

  /** When the backend began what it is running, unless that is older than this call. */
  private Optional<Long> identify(Statement statement) throws SQLException {
    ResultSet row =
        statement.executeQuery(
            backend(String.join(", ", STARTED, AGE, ServerIdentity.COLUMNS)) + Envelope.MARK);
    return row.next()
            && ServerIdentity.of(row).equals(session.server())
            && row.getDouble(2) <= DRIFT * (System.nanoTime() - startNanos)
        ? Optional.of(row.getLong(1))
        : Optional.empty();
  }

  /** Only the login may see and signal its backend. The role lasts for the one statement. */
  private String backend(String columns) {
    return String.format(
        Locale.ROOT,
        """
        SELECT %s FROM pg_catalog.pg_stat_get_activity(
          CASE WHEN pg_catalog.set_config('role', 'none', true) IS NOT NULL THEN %d END)
        WHERE state = 'active'""",
        columns,
        session.process());
  }
}
