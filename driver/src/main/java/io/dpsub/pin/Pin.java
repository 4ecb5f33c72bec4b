package io.dpsub.pin;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.dpsub.config.PinMethod;
import io.dpsub.optimizer.PinnedOrder;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the server is told for the length of one query.
 *
 * @param method how the order is pinned; never {@code AUTO}
 * @param settings values by name, in a fixed order so that the text sent is always the same
 * @param hint a comment to put before the query, or nothing
 */
public record Pin(PinMethod method, SortedMap<String, String> settings, String hint) {
  /** Changes nothing, for a query that only needs to be undone if it fails. */
  static final Pin NONE = new Pin(PinMethod.SETTINGS, new TreeMap<>(), "");

  /** Hints are written once for each order, and only on servers that take them. */
  private static final class Written {
    static final LoadingCache<PinnedOrder, String> COMMENTS = cache(Hints::comment);
    static final LoadingCache<PinnedOrder, String> ADVICE = cache(Hints::advice);

    private Written() {}

    private static LoadingCache<PinnedOrder, String> cache(Function<Hints, String> text) {
      return Caffeine.newBuilder()
          .weakKeys()
          .executor(Runnable::run)
          .build(order -> text.apply(new Hints(order)));
    }
  }

  /** A null order leaves the choice to the server. */
  static Pin of(PinMethod method, @Nullable PinnedOrder order) {
    SortedMap<String, String> settings = new TreeMap<>();
    // Compiling ignores deadlines, and the cost of a disabled nested loop sets it off.
    settings.put("jit", "off");
    if (order == null) {
      return new Pin(PinMethod.SETTINGS, settings, "");
    }
    // Also under a hint: it alone holds every block, and spares the server its search.
    settings.put("join_collapse_limit", "1");
    if (!order.nestedLoops()) {
      settings.put("enable_nestloop", "off");
    }
    if (!order.mergeJoins()) {
      settings.put("enable_mergejoin", "off");
    }
    String comment = method == PinMethod.PG_HINT_PLAN ? Written.COMMENTS.get(order) : "";
    String advice = method == PinMethod.PG_PLAN_ADVICE ? Written.ADVICE.get(order) : "";
    if (!advice.isEmpty()) {
      settings.put("pg_plan_advice.advice", advice);
    }
    return new Pin(
        comment.isEmpty() && advice.isEmpty() ? PinMethod.SETTINGS : method, settings, comment);
  }
}
