package io.dpsub.rewrite;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The planner settings that a recipe may ask for. None raises memory or parallelism. */
public enum Setting {
  /** The server searches joins of more than 8 tables too, also inside views. */
  WIDE_JOIN_SEARCH("from_collapse_limit=16", "join_collapse_limit=16"),
  /** Repairs a loop over an input that was badly underestimated. */
  NO_NESTED_LOOPS("enable_nestloop=off"),
  /** Repairs a scan where lookups in cached pages win. */
  CHEAP_LOOKUPS("random_page_cost=1.1"),
  /** Repairs a generic plan that is wrong for these values. */
  CUSTOM_PLAN("plan_cache_mode=force_custom_plan"),
  /** Compiling can take longer than running, and it ignores deadlines. */
  NO_JIT("jit=off"),
  /**
   * To price a merge join the server reads the ends of indexes, which a quick plan cannot repay.
   */
  NO_MERGE_JOINS("enable_mergejoin=off"),
  /** Repairs a sort of all rows where an index would give the first few. */
  NO_SORT("enable_sort=off"),
  /** Repairs a plan whose workers cost more than they do. */
  NO_WORKERS("max_parallel_workers_per_gather=0"),
  /** Lets shards do the work. On local partitions it would multiply memory. */
  PARTITIONWISE("enable_partitionwise_aggregate=on", "enable_partitionwise_join=on");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is unmodifiable.
  private final List<String> assignments;

  Setting(String... assignments) {
    this.assignments = List.of(assignments);
  }

  /** The server's settings, by name. */
  public SortedMap<String, String> assignments() {
    SortedMap<String, String> byName = new TreeMap<>();
    for (String assignment : assignments) {
      int sign = assignment.indexOf('=');
      byName.put(assignment.substring(0, sign), assignment.substring(sign + 1));
    }
    return byName;
  }

  @Override
  public String toString() {
    return String.join(", ", assignments);
  }
}
