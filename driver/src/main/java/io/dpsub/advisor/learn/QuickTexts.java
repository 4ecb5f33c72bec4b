package io.dpsub.advisor.learn;

import io.dpsub.sql.text.ShapeFilter;

/**
 * Remembers which statements are mostly quick, so that a stall of the machine does not get one
 * parsed and measured. It takes no lock: a race only loses a count.
 */
public final class QuickTexts {
  /** From this time on a run is looked into, whatever the others take. It may be a dear value. */
  private static final long ALWAYS_SLOW_NANOS = 20_000_000;

  private static final int SLOTS = 2048;

  /** An entry is a text's hash, with a count of its noted quick runs in these bits. */
  private static final int COUNT = 3;

  private final int[] entries = new int[SLOTS];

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
    if (nanos >= ALWAYS_SLOW_NANOS) {
      return false;
    }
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
