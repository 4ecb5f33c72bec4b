package io.dpsub.workbench.trial;

import io.dpsub.workbench.workload.WorkloadQuery;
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
