package io.dpsub.monitor;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** The time that winners saved, for each of the statements that run most. Thread-safe. */
final class StatementSavings {
  private static final int MOST_STATEMENTS = 1_000;

  /** Made on first use, since the monitor is loaded with the first connection. */
  private final Supplier<Cache<String, LongAdder>> byDigest =
      Suppliers.memoize(
          () -> Caffeine.newBuilder().maximumSize(MOST_STATEMENTS).executor(Runnable::run).build());

  void add(String digest, long nanos) {
    if (nanos != 0) {
      byDigest.get().asMap().computeIfAbsent(digest, key -> new LongAdder()).add(nanos);
    }
  }

  long nanos(String digest) {
    LongAdder saved = byDigest.get().policy().getIfPresentQuietly(digest);
    return saved == null ? 0 : saved.sum();
  }

  /** The digests of those that saved most. */
  List<String> top(int count) {
    // Each sum is read once, or it could change under the sort.
    return byDigest.get().asMap().entrySet().stream()
        .map(saved -> Map.entry(saved.getValue().sum(), saved.getKey()))
        .sorted(Map.Entry.comparingByKey(Comparator.reverseOrder()))
        .limit(count)
        .map(Map.Entry::getValue)
        .toList();
  }
}
