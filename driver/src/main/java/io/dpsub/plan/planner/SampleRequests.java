package io.dpsub.plan.planner;

import io.dpsub.plan.Block;
import io.dpsub.plan.sampling.SampledColumns;
import io.dpsub.stats.sample.SampleRequest;
import java.util.List;

/** What to sample for a workload. */
public final class SampleRequests {
  private SampleRequests() {}

  /** The blocks of all its statements, one statement after another. */
  public static List<SampleRequest> of(List<Block> blocks) {
    SampledColumns columns = new SampledColumns();
    int start = 0;
    for (int end = 1; end <= blocks.size(); end++) {
      // Each statement numbers its blocks from 0.
      if (end == blocks.size() || blocks.get(end).id() == 0) {
        columns.add(blocks.subList(start, end));
        start = end;
      }
    }
    return columns.requests();
  }
}
