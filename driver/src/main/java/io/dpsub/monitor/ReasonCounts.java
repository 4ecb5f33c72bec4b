package io.dpsub.monitor;

import io.dpsub.sql.text.Reason;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** A counter for each reason. Counting takes no lock. */
@SuppressWarnings("EnumOrdinal") // The ordinal is only an array index, and is never stored.
final class ReasonCounts {
  private final LongAdder[] counts =
      Stream.generate(LongAdder::new).limit(Reason.values().length).toArray(LongAdder[]::new);

  void add(Reason reason) {
    counts[reason.ordinal()].increment();
  }

  long total() {
    return Arrays.stream(counts).mapToLong(LongAdder::sum).sum();
  }

  /** Without the reasons that never applied. */
  Map<String, Long> byName() {
    Map<String, Long> byName = new TreeMap<>();
    for (Reason reason : Reason.values()) {
      long count = counts[reason.ordinal()].sum();
      if (count > 0) {
        byName.put(reason.name(), count);
      }
    }
    return byName;
  }
}
