package io.dpsub.advisor.store;

import io.dpsub.monitor.Monitor;
import io.dpsub.stats.collect.StatisticsCollector;
import io.dpsub.stats.collect.Unavailable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The table as a driver uses it. Reads come from a copy, and changes wait in a queue. An exchange
 * on one of our own connections writes the queue and brings the copy up. Thread-safe.
 */
public final class WatchedTable implements WatchedStore {
  private static final Logger LOG = LoggerFactory.getLogger(WatchedTable.class);
  private static final long BETWEEN_EXCHANGES_NANOS = Duration.ofMillis(2500).toNanos();
  private static final Duration FIRST_WAIT = Duration.ofSeconds(2);
  private static final int MOST_WAITING = 256;

  private record Waiting(StatementId id, PlanStore.Change change) {}

  private final SharedTable table;
  private final TableCopy copy = new TableCopy();
  private final Queue<Waiting> waiting = new ConcurrentLinkedQueue<>();
  private final StatisticsCollector database;
  private final AtomicBoolean warned = new AtomicBoolean();
  private final CompletableFuture<Boolean> firstReading = new CompletableFuture<>();
  private final long firstWaitEnd = System.nanoTime() + FIRST_WAIT.toNanos();

  // This object's monitor guards these, and is never held while the server is asked.
  private CompletableFuture<?> latest = CompletableFuture.completedFuture(true);
  private long nextExchange = System.nanoTime();

  private volatile boolean failing;

  public WatchedTable(SharedTable table, StatisticsCollector database) {
    this.database = database;
    this.table = table;
  }

  @Override
  public String place() {
    return table.place();
  }

  @Override
  public boolean isEmpty() {
    return false;
  }

  @Override
  public Set<String> refresh() {
    exchangeIfDue();
    return copy.takeChanged();
  }

  /** A statement without a row stays absent until it has one, or it would seem forgotten. */
  @Override
  public Optional<StoredStatement> read(String name) {
    // In this order, since a change leaves the queue once the copy has it.
    List<Waiting> changes = List.copyOf(waiting);
    Optional<StoredStatement> stored = copy.read(name);
    for (Waiting each : changes) {
      stored = each.id().toString().equals(name) ? stored.map(each.change()::apply) : stored;
    }
    return stored;
  }

  @Override
  public Optional<StoredStatement> update(StatementId id, PlanStore.Change change) {
    waiting.add(new Waiting(id, change));
    if (waiting.size() > MOST_WAITING) {
      waiting.poll();
    }
    exchangeIfDue();
    return read(id.toString());
  }

  @Override
  public boolean awaitFirstReading(Duration limit) {
    if (firstReading.isDone()) {
      return true;
    }
    await(firstReading, Math.min(limit.toNanos(), firstWaitEnd - System.nanoTime()));
    return firstReading.isDone() || firstWaitEnd - System.nanoTime() <= 0;
  }

  @Override
  public void awaitExchange(Duration limit) {
    if (database.isInUse()) {
      await(exchangeNext(), limit.toNanos());
    }
  }

  @Override
  public void wake() {
    exchangeIfDue();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Closing waits for no server.
  public void rest() {
    if (!waiting.isEmpty() && !failing) {
      exchangeNext();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It reports its own failure.
  private synchronized void exchangeIfDue() {
    boolean due = System.nanoTime() - nextExchange >= 0 || (!waiting.isEmpty() && !failing);
    if (due && latest.isDone() && database.isInUse() && Monitor.global().isEnabled()) {
      exchangeNext();
    }
  }

  /** After the one under way. */
  private synchronized CompletableFuture<?> exchangeNext() {
    nextExchange = System.nanoTime() + BETWEEN_EXCHANGES_NANOS;

    latest =
        latest
            .thenCompose(previous -> database.submit(this::exchange))
            .handle(
                (done, failure) -> {
                  ended(failure);
                  return firstReading.complete(true);
                });
    return latest;
  }

  /** Each half is tried whatever becomes of the other: a pin must arrive though writes fail. */
  private boolean exchange(Connection connection) throws SQLException {
    PlanRows rows = new PlanRows(table, connection);
    TableStore store = new TableStore(table, connection);
    try {
      PlanRows.Access access = rows.access();
      store.check(access, false);
      List<Waiting> done = new ArrayList<>();
      try {
        write(store, access, done);
      } finally {
        copy.bringUp(rows);
        waiting.removeAll(done);
      }
      failing = false;
    } catch (IOException | SQLException e) {
      IOException problem = e instanceof SQLException raw ? store.explain(raw) : (IOException) e;
      if (connection.isClosed()) {
        throw new SQLException(problem.getMessage(), e);
      }
      failing = true;
      warn(String.valueOf(problem.getMessage()));
    }
    return true;
  }

  private void write(TableStore store, PlanRows.Access access, List<Waiting> done)
      throws IOException {
    for (Waiting each : List.copyOf(waiting)) {
      store.check(access, true);
      try {
        store.update(each.id(), each.change());
      } catch (TableStore.Unstorable e) {
        warn(String.valueOf(e.getMessage()));
      }
      done.add(each);
    }
  }

  private void ended(@Nullable Throwable failure) {
    if (failure == null) {
      return;
    }
    failing = true;
    Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
    // Giving way to the application is no fault, and nor is its closing.
    if (database.isInUse() && !(cause instanceof SQLException e && Unavailable.of(e) != null)) {
      warn("cannot reach " + place() + ": " + cause.getMessage());
    }
  }

  private void warn(String problem) {
    if (!warned.getAndSet(true)) {
      LOG.warn("Plans are kept in memory until they can be shared: {}", problem);
    }
  }

  private static void await(CompletableFuture<?> work, long nanos) {
    try {
      work.get(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      // It goes on, and serves a later call.
    }
  }
}
