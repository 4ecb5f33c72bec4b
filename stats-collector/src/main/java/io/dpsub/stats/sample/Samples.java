package io.dpsub.stats.sample;

import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The samples of one database as one role sees it. Safe to share between threads. */
public final class Samples {
  public static final Samples NONE = new Samples(List.of());

  private final Map<RelationName, TableSample> tables = new LinkedHashMap<>();

  Samples(List<TableSample> samples) {
    samples.forEach(sample -> tables.put(sample.name(), sample));
  }

  /**
   * Null if the table was not sampled, or now has row security, which a sample would get around.
   */
  public @Nullable TableSample of(Table table) {
    return table.rowSecurity() ? null : tables.get(new RelationName(table.schema(), table.name()));
  }

  public int tableCount() {
    return tables.size();
  }

  public long rowCount() {
    return tables().stream().flatMap(t -> t.samples().stream()).mapToLong(RowSample::rows).sum();
  }

  /** About how much memory they take. */
  public long bytes() {
    return tables().stream().mapToLong(TableSample::bytes).sum();
  }

  Collection<TableSample> tables() {
    return tables.values();
  }
}
