package io.dpsub.advisor.history;

/**
 * Keeps the parsing of a statement's texts in proportion to its time. With literals each run is a
 * new text, which must be read before its size class is known or a winner can be applied to it.
 */
final class ParsingBudget {
  private static final int FIRST_SAMPLES = 30;

  /** After the first samples, reading in the background takes this fraction of the runs' time. */
  private static final int BACKGROUND_SHARE = 200;

  private static final int FIRST_GUESS_NANOS = 2_000_000;
  private static final int MOST_SAVINGS_IN_HAND = 10;

  /** The first run of any statement on a connection can take some milliseconds. */
  private static final long SHORT_NANOS = 20_000_000;

  private static final int SHORT_RUNS_TO_READ = 3;

  private int shortRuns;
  private long readNanos = FIRST_GUESS_NANOS;
  private long spentByCallers;
  private int samples;
  private long unsampledNanos;
  private long dearestSample;

  /** Whether to read, in the background, the text of a run that took this long. */
  boolean samples(long nanos) {
    unsampledNanos += nanos;
    if (samples == 0 && nanos < SHORT_NANOS && ++shortRuns < SHORT_RUNS_TO_READ) {
      return false;
    }
    if (samples >= FIRST_SAMPLES
        && nanos <= 2 * dearestSample
        && unsampledNanos < BACKGROUND_SHARE * readNanos) {
      return false;
    }
    samples = Math.min(FIRST_SAMPLES, samples + 1);
    unsampledNanos = 0;
    dearestSample = Math.max(dearestSample, nanos);
    return true;
  }

  /**
   * How long a caller may take to read a text, or 0. Together the callers never spend more than the
   * winners have saved, and one saving in advance.
   */
  long forCaller(long savingNanos) {
    spentByCallers = Math.max(spentByCallers, -MOST_SAVINGS_IN_HAND * savingNanos);
    long left = Math.min(savingNanos, savingNanos - spentByCallers);
    return left >= readNanos ? left : 0;
  }

  /** One slow reading, as in a new JVM, only doubles what the next is expected to take. */
  void read(long nanos, boolean byCaller) {
    readNanos = Math.max(1, Math.min(nanos, 2 * readNanos));
    spentByCallers += byCaller ? nanos : 0;
  }

  /** A winner saved this much, or would have, had the caller read its text. */
  void saved(long nanos) {
    spentByCallers -= nanos;
  }
}
