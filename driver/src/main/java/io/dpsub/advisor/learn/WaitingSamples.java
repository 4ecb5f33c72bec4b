package io.dpsub.advisor.learn;

import io.dpsub.advisor.history.StatementHistory;
import io.dpsub.advisor.store.Use;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dearest run of each use that is due to be measured, within a budget of memory. */
final class WaitingSamples {
  private record Key(StatementHistory history, @Nullable Use use) {}

  private final Map<Key, Sample> waiting = new HashMap<>();
  private final MemoryBudget budget;
  private final LongSupplier clock;

  WaitingSamples(MemoryBudget budget, LongSupplier clock) {
    this.budget = budget;
    this.clock = clock;
  }

  /** It is dropped if a dearer one is waiting, or if there is no room. */
  synchronized void offer(Sample sample) {
    Key key = new Key(sample.history(), sample.use());
    Sample earlier = waiting.get(key);
    if (earlier != null && earlier.run().nanos() > sample.run().nanos()) {
      // A new run is reason enough to try a deferred one again.
      waiting.put(key, earlier.deferredUntil(sample.notBefore()));
    } else if (budget.take(sample.execution().bytes())) {
      release(waiting.put(key, sample));
    }
  }

  /** The dearest that may be tried now, or null. */
  synchronized @Nullable Sample take() {
    Sample dearest = ready().max(Comparator.comparingLong(each -> each.run().nanos())).orElse(null);
    if (dearest != null) {
      release(waiting.remove(new Key(dearest.history(), dearest.use())));
    }
    return dearest;
  }

  synchronized boolean hasReady() {
    return ready().findAny().isPresent();
  }

  synchronized boolean isEmpty() {
    return waiting.isEmpty();
  }

  synchronized void dropOlderThan(Duration age) {
    long now = clock.getAsLong();
    for (Iterator<Sample> samples = waiting.values().iterator(); samples.hasNext(); ) {
      Sample sample = samples.next();
      if (now - sample.since() >= age.toNanos()) {
        samples.remove();
        release(sample);
      }
    }
  }

  private Stream<Sample> ready() {
    long now = clock.getAsLong();
    return waiting.values().stream().filter(sample -> now - sample.notBefore() >= 0);
  }

  private void release(@Nullable Sample sample) {
    if (sample != null) {
      budget.giveBack(sample.execution().bytes());
    }
  }
}
