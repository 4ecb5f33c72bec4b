package io.dpsub.stats.collect;

import io.dpsub.stats.sample.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory that the samples of all databases share. Those in use stay and a newcomer goes
 * without, since taking turns would read megabytes for every plan. One database alone may pass the
 * limit: its user chose that budget.
 */
final class SampleMemory {
  /** With the 16 MB of catalog facts, this makes 64. */
  private static final long DEFAULT_BYTES = 48 << 20;

  static final Duration IDLE = Duration.ofMinutes(1);

  private final long limit;
  private final LongSupplier nanoClock;
  private final List<Share> shares = new ArrayList<>();

  SampleMemory() {
    this(DEFAULT_BYTES, System::nanoTime);
  }

  SampleMemory(long limit, LongSupplier nanoClock) {
    this.limit = limit;
    this.nanoClock = nanoClock;
  }

  /** Holds these samples, if there is room. */
  synchronized @Nullable Share keep(Samples samples) {
    if (!makeRoom(samples.bytes())) {
      return null;
    }
    Share share = new Share(samples);
    shares.add(share);
    return share;
  }

  /** Whether this much more fits, once idle samples have gone as far as needed. */
  synchronized boolean makeRoom(long bytes) {
    for (Share share : List.copyOf(shares)) {
      if (!fits(bytes) && nanoClock.getAsLong() - share.lastUsed > IDLE.toNanos()) {
        share.release();
      }
    }
    return fits(bytes);
  }

  private boolean fits(long bytes) {
    return shares.isEmpty()
        || bytes + shares.stream().mapToLong(share -> share.bytes).sum() <= limit;
  }

  /** One file's samples, for as long as they have their place. */
  final class Share {
    private final long bytes;
    private volatile @Nullable Samples samples;
    private volatile long lastUsed = nanoClock.getAsLong();

    private Share(Samples samples) {
      this.samples = samples;
      bytes = samples.bytes();
    }

    boolean isHeld() {
      return samples != null;
    }

    Samples use() {
      lastUsed = nanoClock.getAsLong();
      Samples held = samples;
      return held == null ? Samples.NONE : held;
    }

    void release() {
      synchronized (SampleMemory.this) {
        samples = null;
        shares.remove(this);
      }
    }
  }
}
