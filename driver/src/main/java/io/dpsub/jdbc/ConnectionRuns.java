package io.dpsub.jdbc;

import io.dpsub.advisor.learn.RunSlot;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.rewrite.Recipe;
import java.util.LinkedHashMap;
import java.util.Map;

/** What the runner remembers of one physical connection. The connection's lock guards it. */
final class ConnectionRuns {
  /** As in pgjdbc's own statement cache, only the texts used last are remembered. */
  private static final int MOST_TEXTS = 1024;

  /** The server makes five plans for the values given before it considers a generic one. */
  private static final int WARM_UPS_WITH_VALUES = 6;

  /** A round trip to ask for the session is under 2% of this much running. */
  private static final long NANOS_PER_QUESTION = 20_000_000;

  final RunSlot slot = new RunSlot();
  private final Map<Long, Integer> counts = new LinkedHashMap<>(16, 0.75f, true);
  private long unaskedNanos;

  /** Counts a run, and says whether pgjdbc would have prepared the text by now, had it sent all. */
  boolean reachesThreshold(String sql, int prepareThreshold) {
    return add(sql, 0) + 1 >= prepareThreshold;
  }

  /** Counts a prepared run of a plan, and says whether it still pays for planning. */
  boolean isWarmingUp(Execution execution, Recipe recipe) {
    int warmUps = execution.call().values().isEmpty() ? 1 : WARM_UPS_WITH_VALUES;
    return execution.call().serverPrepared()
        && add(execution.text().original(), recipe.hashCode() | 1) < warmUps;
  }

  /** Counts a slow run, and says whether the server may now be asked about the session. */
  boolean affordsQuestion(long nanos) {
    unaskedNanos += nanos;
    boolean affords = unaskedNanos >= NANOS_PER_QUESTION;
    unaskedNanos = affords ? 0 : unaskedNanos;
    return affords;
  }

  /** Returns the count before. */
  private int add(String sql, int plan) {
    long key = ((long) sql.hashCode() << Integer.SIZE) ^ plan;
    int earlier = counts.getOrDefault(key, 0);
    counts.put(key, Math.min(earlier, Integer.MAX_VALUE - 1) + 1);
    if (counts.size() > MOST_TEXTS) {
      counts.remove(counts.keySet().iterator().next());
    }
    return earlier;
  }
}
