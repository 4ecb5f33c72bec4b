package io.dpsub.workbench;

import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.optimizer.Reading;
import io.dpsub.plan.Block;
import io.dpsub.plan.planner.SampleRequests;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.collect.StatisticsCollector;
import io.dpsub.stats.sample.SampleBudget;
import io.dpsub.stats.sample.SampleFile;
import io.dpsub.stats.sample.SampleRequest;
import io.dpsub.stats.sample.Sampler;
import io.dpsub.stats.sample.Samples;
import io.dpsub.stats.store.StateDirectory;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Samples of the columns that some queries join and filter on. The queries are not run. */
public final class WorkloadSamples {
  private final TargetDatabase database;
  private final List<SampleRequest> requests;
  private final Map<String, String> skippedQueries = new LinkedHashMap<>();

  /** What was stored, and why some tables and queries have no part in it. */
  public record Result(
      String file,
      int tables,
      long rows,
      long bytes,
      Map<String, String> skippedTables,
      Map<String, String> skippedQueries) {}

  public WorkloadSamples(TargetDatabase database, List<WorkloadQuery> queries) {
    this.database = database;
    List<Block> blocks = new ArrayList<>();
    try (StatisticsCollector collector = database.openCollector()) {
      // A partial warm may have left older entries in the snapshot.
      collector.invalidate();
      for (WorkloadQuery query : queries) {
        SessionContext session = new SessionContext(database.sessionOf(query).searchPath(), null);
        Reading reading =
            Optimizer.read(
                query.text(),
                collector.catalog(session, TargetDatabase.CATALOG_WAIT),
                database.options());
        if (reading instanceof Optimizable statement) {
          blocks.addAll(statement.blocks());
        } else if (reading instanceof Reading.Refused refused) {
          skippedQueries.put(query.name(), refused.message());
        }
      }
    }
    requests = SampleRequests.of(blocks);
  }

  public int tableCount() {
    return requests.size();
  }

  /** Replaces the stored samples, unless none could be taken. */
  public Result take(Connection connection, SampleBudget budget, ProgressListener progress)
      throws IOException, SQLException {
    Sampler.Result taken = Sampler.take(connection, requests, budget, table -> progress.step());
    Samples samples = taken.samples();
    Path file = StateDirectory.samplesFile(database.options().stateDir(), database.identity());
    if (samples.tableCount() > 0) {
      StateDirectory.write(file, out -> out.write(SampleFile.encode(samples)));
    }
    return new Result(
        file.toString(),
        samples.tableCount(),
        samples.rowCount(),
        samples.bytes(),
        taken.skipped(),
        skippedQueries);
  }
}
