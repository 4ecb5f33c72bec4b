package io.dpsub.advisor.history;

import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.WatchedStore;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The histories of one database, kept in step with its plan files. Thread-safe. */
public final class Histories {
  private static final Logger LOG = LoggerFactory.getLogger(Histories.class);
  private static final int WORTH_PRELOADING = 64;

  private final WatchedStore store;
  private final HistoryCache cache;
  private final LongSupplier clock;
  private final AtomicBoolean warned = new AtomicBoolean();

  private final WinnerIndex winners;

  /**
   * Orders this JVM's reads and writes of the store. No statement of the application's takes it.
   */
  private final Lock storeTurn = new ReentrantLock();

  public Histories(WatchedStore store, HistoryCache cache, LongSupplier clock) {
    this.store = store;
    this.cache = cache;
    this.clock = clock;
    winners = new WinnerIndex(store.isEmpty());
  }

  public WatchedStore store() {
    return store;
  }

  /** False if the text certainly has no winner. It builds no string and takes no lock. */
  public boolean mayHaveWinner(String sql, boolean prepared, boolean standardStrings) {
    return winners.mayMatch(sql, prepared, standardStrings);
  }

  /** Reads its file if it is not in memory. */
  public StatementHistory of(StatementId id, StatementText text) {
    return cache.get(store, id, () -> load(id, text)).history;
  }

  private FiledHistory load(StatementId id, StatementText text) {
    Optional<StoredStatement> file = store.read(id.toString());
    return new FiledHistory(
        file.orElseGet(() -> StoredStatement.unmeasured(id, Fingerprint.of(text).shape())),
        file.isPresent(),
        clock);
  }

  /** Takes up the files that have appeared, changed or gone. */
  public void refresh() {
    if (store.awaitFirstReading(Duration.ZERO)) {
      inTurn(this::takeUpChanges);
    }
  }

  private void takeUpChanges() {
    Set<String> changed = store.refresh();
    if (changed.isEmpty() && winners.isBuilt()) {
      return;
    }
    Map<String, FiledHistory> inMemory = new HashMap<>();
    cache.of(store).forEach(filed -> inMemory.put(filed.id.toString(), filed));
    for (String name : changed) {
      takeUp(name, inMemory.get(name), store.read(name).orElse(null));
    }
    winners.rebuild();
  }

  /** The slowest statements that have winners. It waits for a table's first reading. */
  public List<StoredStatement> storedWinners(Duration patience) {
    store.awaitFirstReading(patience);
    refresh();
    return winners.slowest(WORTH_PRELOADING).stream()
        .flatMap(name -> store.read(name).stream())
        .toList();
  }

  /** Whether the last close should wait for {@link #save}. */
  public boolean hasMuchToSave() {
    return cache.of(store).stream().anyMatch(filed -> filed.needsSaving(true));
  }

  /** Stores what was learned, and lets the callers see new winners. */
  public void save(boolean closing) {
    for (FiledHistory filed : cache.of(store)) {
      if (filed.needsSaving(closing)) {
        String name = filed.id.toString();
        // Callers see a winner before its file is written.
        winners.set(name, filed.indexEntry());
        winners.publish();
        inTurn(() -> takeUp(name, filed, write(filed)));
        winners.publish();
        cache.reweigh(store, filed);
      }
    }
  }

  private void inTurn(Runnable work) {
    storeTurn.lock();
    try {
      work.run();
    } finally {
      storeTurn.unlock();
    }
  }

  private @Nullable StoredStatement write(FiledHistory filed) {
    try {
      return store.update(filed.id, filed.takeChange()).orElse(null);
    } catch (IOException e) {
      // A shutdown interrupts this thread.
      if (!Thread.currentThread().isInterrupted() && !warned.getAndSet(true)) {
        LOG.warn(
            "Plans are kept in memory only: cannot write to {}: {}", store.place(), e.toString());
      }
      return store.read(filed.id.toString()).orElse(null);
    }
  }

  private void takeUp(String name, @Nullable FiledHistory filed, @Nullable StoredStatement file) {
    WinnerIndex.Entry entry = file != null && file.hasWinner() ? WinnerIndex.Entry.of(file) : null;
    if (filed != null && filed.takeUp(file)) {
      entry = filed.indexEntry();
    } else if (filed != null) {
      cache.remove(store, filed);
    }
    winners.set(name, entry);
  }
}
