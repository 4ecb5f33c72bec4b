package io.dpsub.advisor.history;

import io.dpsub.advisor.store.StoredCredit;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.evaluate.Standing;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The time that a statement may keep the side connection busy. Each size class earns its own by
 * running, so that cheap values do not spend a dear one's. Its statement's history guards it.
 */
final class Credits {
  /** Up to this run each earns its whole time, and the first twice that. */
  static final int EARLY_RUNS = 20;

  private static final int LATER_SHARE = 100;
  private static final int SHARE_OF_SAVING = 10;
  private static final int MOST_CLASSES = 64;
  private static final int MOST_UNREAD = 256;
  private static final long LONGEST_STALL_NANOS = 2_000_000_000;
  private static final StoredCredit NONE = new StoredCredit(0, 0, 0);

  private final Map<Long, StoredCredit> byClass = new LinkedHashMap<>(4, 0.75f, true);

  /** The times of runs whose texts were not read, so that their class is unknown. */
  private final Deque<Long> unread = new ArrayDeque<>();

  private long runs;
  private boolean stallForgiven;

  Credits(StoredStatement stored) {
    byClass.putAll(stored.credits());
    runs = stored.runs();
  }

  /** Counts a run of the original. It earns once it, or one that took about as long, is classed. */
  void originalRan(long nanos) {
    runs++;
    unread.add(nanos);
    if (unread.size() > MOST_UNREAD) {
      unread.remove();
    }
  }

  void classed(long sizeClass, long nanos) {
    for (Iterator<Long> times = unread.iterator(); times.hasNext(); ) {
      long time = times.next();
      if (!Standing.isFarAbove(time, nanos) && !Standing.isFarAbove(nanos, time)) {
        times.remove();
        put(sizeClass, earning(of(sizeClass), time, 0));
      }
    }
  }

  /** Counts a run of a winner, for which the original would have taken this long. */
  void winnerRan(long sizeClass, long originalNanos, long savedNanos) {
    runs++;
    put(sizeClass, earning(of(sizeClass), originalNanos, savedNanos));
  }

  /** A measurement may overdraw; later runs pay that back before the next one. */
  void spend(long sizeClass, long nanos) {
    StoredCredit credit = of(sizeClass);
    long left = credit.nanos() - nanos;
    // A pause of the JVM or the server would take a quick statement thousands of runs to pay for.
    if (!stallForgiven && credit.runs() > 0 && Standing.isFarAbove(-left, credit.dearestNanos())) {
      stallForgiven = true;
      left = Math.min(0, left + LONGEST_STALL_NANOS);
    }
    put(sizeClass, new StoredCredit(left, credit.runs(), credit.dearestNanos()));
  }

  /** A class without credit of its own takes that which was stored without a class. */
  StoredCredit of(long sizeClass) {
    StoredCredit own = byClass.get(sizeClass);
    if (own == null) {
      own = Objects.requireNonNullElse(byClass.remove(StoredCredit.ANY_CLASS), NONE);
      put(sizeClass, own);
    }
    return own;
  }

  /** Of all classes. */
  long runs() {
    return runs;
  }

  /** A job that ends before its text is read still keeps what it has earned. */
  Map<Long, StoredCredit> toStored() {
    Map<Long, StoredCredit> stored = new LinkedHashMap<>(byClass);
    StoredCredit unclassed = byClass.getOrDefault(StoredCredit.ANY_CLASS, NONE);
    for (long time : unread) {
      unclassed = earning(unclassed, time, 0);
      stored.put(StoredCredit.ANY_CLASS, unclassed);
    }
    return stored;
  }

  private void put(long sizeClass, StoredCredit credit) {
    byClass.put(sizeClass, credit);
    if (byClass.size() > MOST_CLASSES) {
      byClass.remove(byClass.keySet().iterator().next());
    }
  }

  /** The estimates can put a far dearer value in the same class. Its runs are counted afresh. */
  private static StoredCredit earning(StoredCredit credit, long originalNanos, long savedNanos) {
    boolean afresh =
        credit.dearestNanos() > 0 && Standing.isFarAbove(originalNanos, credit.dearestNanos());
    long runs = afresh ? 1 : credit.runs() + 1;
    long own = runs <= EARLY_RUNS ? originalNanos : originalNanos / LATER_SHARE;
    return new StoredCredit(
        credit.nanos() + (runs == 1 ? 2 * own : own) + Math.max(0, savedNanos) / SHARE_OF_SAVING,
        runs,
        Math.max(credit.dearestNanos(), originalNanos));
  }
}
