package io.dpsub.cli.advise.trial;

import io.dpsub.cli.workload.WorkloadQuery;
import java.util.HashMap;
import java.util.Map;

/** One way to get a statement's rows: a query, and the settings that it runs under. */
public record Variant(WorkloadQuery query, Map<String, String> settings) {
  public Variant with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(more);
    return new Variant(query, all);
  }

  public Variant with(WorkloadQuery other) {
    return new Variant(other, settings);
  }
}
