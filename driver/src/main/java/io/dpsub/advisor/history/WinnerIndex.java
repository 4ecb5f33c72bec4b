package io.dpsub.advisor.history;

import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.sql.text.ShapeFilter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which statements of one database have winners, in the form that callers can ask quickly. */
final class WinnerIndex {
  private static final int MOST = 2 * PlanStore.MOST_STATEMENTS;

  /** The filter for one statement's texts, and the time of its slowest original. */
  record Entry(ShapeFilter filter, long slowestNanos) {
    static Entry of(StoredStatement stored) {
      return new Entry(ShapeFilter.of(stored.shape(), stored.shapeIsCut()), stored.slowestNanos());
    }
  }

  /** By statement id, the oldest first. */
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  private boolean changed;

  /** Null until the store has been read. */
  private volatile @Nullable ShapeFilter filter;

  WinnerIndex(boolean storeIsEmpty) {
    filter = storeIsEmpty ? ShapeFilter.NONE : null;
  }

  boolean mayMatch(String sql, boolean prepared, boolean standardStrings) {
    ShapeFilter known = filter;
    return known == null || known.mayMatch(sql, prepared, standardStrings);
  }

  /** Null stands for no winner. Callers see it after the next {@link #publish}. */
  synchronized void set(String name, @Nullable Entry entry) {
    changed |= (entry == null) == entries.containsKey(name);
    entries.compute(name, (key, old) -> entry);
    if (entries.size() > MOST) {
      entries.remove(entries.keySet().iterator().next());
    }
  }

  synchronized void publish() {
    if (changed && filter != null) {
      rebuild();
    }
  }

  /** After a reading of the store, in which a damaged shape may have been put right. */
  synchronized void rebuild() {
    filter = ShapeFilter.anyOf(entries.values().stream().map(Entry::filter).toList());
    changed = false;
  }

  boolean isBuilt() {
    return filter != null;
  }

  /** The ids, the slowest statement first. */
  synchronized List<String> slowest(int most) {
    return entries.entrySet().stream()
        .sorted(Comparator.comparingLong(entry -> -entry.getValue().slowestNanos()))
        .limit(most)
        .map(Map.Entry::getKey)
        .toList();
  }
}
