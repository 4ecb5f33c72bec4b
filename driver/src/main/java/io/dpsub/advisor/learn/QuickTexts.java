package io.dpsub.advisor.learn;

import io.dpsub.sql.text.ShapeFilter;

/**
 * Remembers which statements are mostly quick, so that a stall of the machine does not get one
 * parsed and measured. It takes no lock: a race only loses a count.
 */
public final class QuickTexts {
  /** From this time on a run may be of a dear value, which is slow whenever it comes. */
  private static final long DEAR_NANOS = 20_000_000;

  /** From this time on it is worth the side connection's look at once. */
  private static final long ALWAYS_SLOW_NANOS = 1_000_000_000;

  private static final int SLOTS = 2048;

  /** An entry is a text's hash, with a count of its noted quick runs in these bits. */
  private static final int COUNT = 3;

  private final int[] entries = new int[SLOTS];

  /** Hashes of the texts and values that were dear once. */
  private final int[] dearOnce = new int[SLOTS];

  /** Notes one quick run in eight, so that the others need not be hashed. */
  public void ranQuickly(String sql, boolean prepared, long nanos) {
    if ((nanos * 0x9E3779B97F4A7C15L) >>> 61 == 0) {
      int key = key(sql, prepared);
      int entry = entries[slot(key)];
      int count = (entry & ~COUNT) == key ? entry & COUNT : 0;
      if (count < COUNT) {
        entries[slot(key)] = key + count + 1;
      }
    }
  }

  /** Whether a slow run is to be ignored. Each that is uses up one of the noted quick runs. */
  public boolean excuses(String sql, boolean prepared, long nanos) {
    return nanos < DEAR_NANOS && spendsQuickRun(sql, prepared);
  }

  /**
   * Whether a far slower run of a quick statement is to be ignored, as its values never were slow.
   */
  public boolean isStall(String sql, boolean prepared, int values, long nanos) {
    if (nanos < DEAR_NANOS || nanos >= ALWAYS_SLOW_NANOS) {
      return false;
    }
    int slot = Math.floorMod(values, SLOTS);
    boolean again = dearOnce[slot] == values;
    dearOnce[slot] = values;
    return !again && spendsQuickRun(sql, prepared);
  }

  private boolean spendsQuickRun(String sql, boolean prepared) {
    int key = key(sql, prepared);
    int entry = entries[slot(key)];
    boolean excused = (entry & ~COUNT) == key && (entry & COUNT) > 0;
    if (excused) {
      entries[slot(key)] = entry - 1;
    }
    return excused;
  }

  private static int key(String sql, boolean prepared) {
    return (prepared ? sql.hashCode() : ShapeFilter.hashOfWords(sql)) << 2;
  }

  private static int slot(int key) {
    return (key >>> 2) % SLOTS;
  }
}
