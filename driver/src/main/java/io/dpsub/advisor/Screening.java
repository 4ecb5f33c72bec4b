package io.dpsub.advisor;

import io.dpsub.advisor.learn.History;
import io.dpsub.sql.text.Reason;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides which runs of a statement are worth a closer look. With literals each run is a new text
 * to parse, and with parameters new values to estimate, which would cost a quick statement more
 * than it could gain.
 */
final class Screening {
  private static final int FIRST_SAMPLES = 40;
  private static final long NANOS_PER_NEW_TEXT = 100_000_000;
  private static final long NANOS_PER_KNOWN_TEXT = 10_000_000;

  private final AtomicInteger slowRuns = new AtomicInteger();
  private final AtomicInteger firstSamples = new AtomicInteger(FIRST_SAMPLES);
  private final AtomicLong unsampledNanos = new AtomicLong();
  private volatile boolean worthWaitingFor;
  private volatile @Nullable Reason refusal = Reason.NOT_MEASURED_FASTER;

  Screening(boolean hasStoredWinner) {
    worthWaitingFor = hasStoredWinner;
  }

  /** A stored winner serves the first execution, so that one waits for the parser and catalog. */
  boolean worthWaitingFor() {
    return worthWaitingFor;
  }

  /** Whether the last text could be ordered, so that the parser is loaded and the catalog known. */
  boolean quickToRead() {
    return refusal == null;
  }

  /** Why a text that has not been read is left alone: for the same reason as the last one. */
  Reason likelyReason() {
    return Objects.requireNonNullElse(refusal, Reason.NOT_MEASURED_FASTER);
  }

  void wasRead(OldReading reading) {
    refusal = reading instanceof OldReading.Refused refused ? refused.why().reason() : null;
    worthWaitingFor = false;
  }

  boolean hasBeenSlow() {
    return slowRuns() > 0;
  }

  int slowRuns() {
    return slowRuns.get();
  }

  /**
   * Whether to read the text of a run that has just ended, and record its time. Only the first
   * choice looks at that time, or the samples would be the slow runs.
   */
  boolean samples(long nanos, boolean knownText) {
    if (nanos >= History.TOO_FAST_NANOS && slowRuns() < FIRST_SAMPLES) {
      slowRuns.incrementAndGet();
    }
    if (!hasBeenSlow()) {
      return false;
    }
    if (firstSamples.get() > 0) {
      return firstSamples.getAndDecrement() > 0;
    }
    if (unsampledNanos.getAndAdd(nanos) < (knownText ? NANOS_PER_KNOWN_TEXT : NANOS_PER_NEW_TEXT)) {
      return false;
    }
    unsampledNanos.set(nanos);
    return true;
  }
}
