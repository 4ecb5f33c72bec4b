package io.dpsub.sql.text;

import io.dpsub.sql.text.Token.Kind;
import java.util.Arrays;
import java.util.Collection;
import java.util.stream.LongStream;

/**
 * Tells whether a text may have one of a set of {@linkplain Fingerprint shapes}, far more cheaply
 * than its fingerprint would. It hashes the words alone, and gives up as soon as their first 2, 4,
 * 8 and so on are those of no shape. It builds no string, and is never wrong in saying no.
 */
public final class ShapeFilter {
  public static final ShapeFilter NONE = new ShapeFilter(new long[0]);

  private static final long MIXER = 0x9E3779B97F4A7C15L;
  private static final int REMEMBERED_MISSES = 512;

  /** Added to a hash of words: more words follow, the text ends here, or anything may follow. */
  private static final long GOES_ON = 0;

  private static final long ENDS = 1;
  private static final long IS_CUT = 2;

  private final long[] sortedKeys;

  /** Prepared texts recur, and may share a long select list with a shape. Races only lose one. */
  private final int[] misses = new int[REMEMBERED_MISSES];

  private ShapeFilter(long[] sortedKeys) {
    this.sortedKeys = sortedKeys;
  }

  /** A filter for one shape, which may be only the start of the real one. */
  public static ShapeFilter of(String shape, boolean cut) {
    LongStream.Builder keys = LongStream.builder();
    // The last word of a cut shape may be half of one.
    String whole = cut ? shape.substring(0, Math.max(0, shape.lastIndexOf(' '))) : shape;
    Words words = new Words(whole, true, true);
    long last = 0;
    while (words.toCheckpoint()) {
      last = words.hash;
      keys.add(last + GOES_ON);
    }
    keys.add(cut ? last + IS_CUT : words.hash + ENDS);
    return new ShapeFilter(keys.build().sorted().toArray());
  }

  public static ShapeFilter anyOf(Collection<ShapeFilter> filters) {
    return new ShapeFilter(
        filters.stream()
            .flatMapToLong(filter -> Arrays.stream(filter.sortedKeys))
            .sorted()
            .toArray());
  }

  /** Whether the text is EXPLAIN DPSUB, or may have a comment that is meant for the driver. */
  public static boolean mayAddressDriver(String sql) {
    if (QuickReject.afterExplainDpsub(sql) > 0) {
      return true;
    }
    if (sql.indexOf(':') < 0 || !(sql.contains("/*") || sql.contains("--"))) {
      return false;
    }
    for (int i = 0; i < sql.length(); i++) {
      if ((sql.charAt(i) | 0x20) == 'd' && sql.regionMatches(true, i, "dpsub", 0, 5)) {
        return true;
      }
    }
    return false;
  }

  /** Equal for plain texts of one shape. */
  public static int hashOfWords(String sql) {
    Words words = new Words(sql, false, true);
    boolean more = true;
    while (more) {
      more = words.toCheckpoint();
    }
    return Long.hashCode(words.hash);
  }

  public boolean mayMatch(String sql, boolean prepared, boolean standardStrings) {
    if (sortedKeys.length == 0) {
      return false;
    }
    if (!prepared || !standardStrings) {
      return scan(new Words(sql, prepared, standardStrings));
    }
    int key = sql.hashCode() | 1;
    int slot = (key >>> 1) % REMEMBERED_MISSES;
    if (misses[slot] == key) {
      return false;
    }
    boolean matches = scan(new Words(sql, true, true));
    if (!matches) {
      misses[slot] = key;
    }
    return matches;
  }

  private boolean scan(Words words) {
    while (!has(words.hash + IS_CUT)) {
      if (!words.toCheckpoint()) {
        return has(words.hash + ENDS);
      }
      if (!has(words.hash + GOES_ON)) {
        return false;
      }
    }
    return true;
  }

  private boolean has(long key) {
    return Arrays.binarySearch(sortedKeys, key) >= 0;
  }

  /** A running hash of a text's unquoted words, in any letter case. */
  private static final class Words {
    private final String sql;
    private final Lexer lexer;
    private int count;
    private long hash;

    Words(String sql, boolean prepared, boolean standardStrings) {
      this.sql = sql;
      lexer = new Lexer(sql, prepared, standardStrings);
    }

    /** Reads on until the number of words has doubled. False if the text ends first. */
    boolean toCheckpoint() {
      int checkpoint = Math.max(2, 2 * count);
      while (count < checkpoint && lexer.hasNext()) {
        if (lexer.next() == Kind.WORD) {
          long word = 0;
          for (int i = lexer.start(); i < lexer.end(); i++) {
            word = 31 * word + (sql.charAt(i) | 0x20);
          }
          hash = (Long.rotateLeft(hash, 23) ^ word) * MIXER;
          count++;
        }
      }
      return count == checkpoint;
    }
  }
}
