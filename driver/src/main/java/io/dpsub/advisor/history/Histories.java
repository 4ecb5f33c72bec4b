package io.dpsub.advisor.history;

import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.WatchedStore;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.ShapeFilter;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The histories of one database, kept in step with its plan files. Thread-safe. */
public final class Histories {
  private static final Logger LOG = LoggerFactory.getLogger(Histories.class);
  private static final int MOST_SHAPES = 2 * PlanStore.MOST_STATEMENTS;

  private final WatchedStore store;
  private final HistoryCache cache;
  private final LongSupplier clock;
  private final AtomicBoolean warned = new AtomicBoolean();

  /** By statement id, the oldest first. This object's monitor guards it, and orders the saves. */
  private final Map<String, ShapeFilter> withWinners = new LinkedHashMap<>();

  private boolean shapesChanged;

  /** Null until the plan files have been read. */
  private volatile @Nullable ShapeFilter filter;

  public Histories(WatchedStore store, HistoryCache cache, LongSupplier clock) {
    this.store = store;
    this.cache = cache;
    this.clock = clock;
    filter = store.isEmpty() ? ShapeFilter.NONE : null;
  }

  public WatchedStore store() {
    return store;
  }

  /** False if the text certainly has no winner. It builds no string and takes no lock. */
  public boolean mayHaveWinner(String sql, boolean prepared, boolean standardStrings) {
    ShapeFilter known = filter;
    return known == null || known.mayMatch(sql, prepared, standardStrings);
  }

  /** Reads its file if it is not in memory. */
  public StatementHistory of(StatementId id, StatementText text) {
    return cache.get(store, id, () -> load(id, text)).history;
  }

  private FiledHistory load(StatementId id, StatementText text) {
    Optional<StoredStatement> file = store.read(id.toString());
    return new FiledHistory(
        file.orElseGet(() -> StoredStatement.empty(id, Fingerprint.of(text).shape())),
        file.isPresent(),
        clock);
  }

  /** Takes up the files that have appeared, changed or gone. */
  public synchronized void refresh() {
    if (!store.awaitFirstReading(Duration.ZERO)) {
      return;
    }
    Set<String> changed = store.refresh();
    if (changed.isEmpty() && filter != null) {
      return;
    }
    Map<String, FiledHistory> inMemory = new HashMap<>();
    cache.of(store).forEach(filed -> inMemory.put(filed.id.toString(), filed));
    // A damaged shape may have been put right.
    shapesChanged = true;
    for (String name : changed) {
      takeUp(name, inMemory.get(name), store.read(name).orElse(null));
    }
    if (filter == null) {
      filter = ShapeFilter.anyOf(withWinners.values());
    }
    publish();
  }

  /** What is stored of the statements that have winners. It waits for a table's first reading. */
  public List<StoredStatement> storedWinners(Duration patience) {
    store.awaitFirstReading(patience);
    List<String> names;
    synchronized (this) {
      refresh();
      names = List.copyOf(withWinners.keySet());
    }
    return names.stream().flatMap(name -> store.read(name).stream()).toList();
  }

  /** Whether the last close should wait for {@link #save}. */
  public boolean hasMuchToSave() {
    return cache.of(store).stream().anyMatch(filed -> filed.needsSaving(true));
  }

  /** Stores what was learned, and lets the callers see new winners. */
  public synchronized void save(boolean closing) {
    for (FiledHistory filed : cache.of(store)) {
      if (filed.needsSaving(closing)) {
        String name = filed.id.toString();
        // Callers see a winner before its file is written.
        setShape(name, filed.filter());
        publish();
        takeUp(name, filed, write(filed));
        publish();
        cache.reweigh(store, filed);
      }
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
    ShapeFilter shape = file != null && file.hasWinner() ? FiledHistory.filterOf(file) : null;
    if (filed != null && filed.takeUp(file)) {
      shape = filed.filter();
    } else if (filed != null) {
      cache.remove(store, filed);
    }
    setShape(name, shape);
  }

  private void setShape(String name, @Nullable ShapeFilter shape) {
    shapesChanged |= (shape == null) == withWinners.containsKey(name);
    withWinners.compute(name, (key, old) -> shape);
    if (withWinners.size() > MOST_SHAPES) {
      withWinners.remove(withWinners.keySet().iterator().next());
    }
  }

  private void publish() {
    if (shapesChanged && filter != null) {
      filter = ShapeFilter.anyOf(withWinners.values());
      shapesChanged = false;
    }
  }
}
