package io.dpsub.stats.sample;

import io.dpsub.stats.RelationName;
import java.util.List;
import java.util.Map;

/** Samples without a server. */
public final class SomeSamples {
  private SomeSamples() {}

  /** One table with one column that is all NULL. */
  public static Samples of(int rows) {
    SampleColumn column = new SampleColumn(new int[] {SampleColumn.NULL}, List.of(), new int[rows]);
    RowSample sample = new RowSample(rows, 1, List.of(), Map.of("n", column), List.of());
    return new Samples(
        List.of(new TableSample(new RelationName("public", "t"), rows, List.of(sample))));
  }
}
