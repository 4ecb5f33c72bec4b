package io.dpsub.cli.stats;

import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.ProgressDisplay;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.workload.QueryFiles;
import io.dpsub.stats.sample.SampleBudget;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.WorkloadSamples;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Option;

/** {@code warm --sample}: its options, and the way from a workload to stored samples. */
final class Sampling {
  private static final int MEGABYTE = 1 << 20;
  private static final int MAX_MEGABYTES = 1024;

  @Option(
      names = "--sample",
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "Also sample the columns that the queries in these files or folders join and filter on."
              + " This scans their tables; the queries are not run.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--param",
      paramLabel = "VALUE",
      description = "The value of the next ? or $n in those queries, as for 'dpsub ab'.")
  private List<String> values = new ArrayList<>();

  @Option(
      names = "--sample-rows",
      paramLabel = "N",
      description = "The most rows to keep of one table. Default: ${DEFAULT-VALUE}.")
  private int rows = SampleBudget.DEFAULT.rows();

  @Option(
      names = "--sample-megabytes",
      paramLabel = "N",
      description = "The most memory that samples take in the driver. Default: ${DEFAULT-VALUE}.")
  private long megabytes = SampleBudget.DEFAULT.bytes() / MEGABYTE;

  @Option(
      names = "--sample-time",
      paramLabel = "TIME",
      description = "The most time for sampling. Default: 60s.")
  private Duration time = SampleBudget.DEFAULT.time();

  /** Checks the options and reads the files. The list is empty if no samples were asked for. */
  List<WorkloadQuery> workload() throws IOException {
    if (rows < 1 || megabytes < 1 || megabytes > MAX_MEGABYTES) {
      throw new InputRefused(
          "--sample-rows must be at least 1, and --sample-megabytes from 1 to " + MAX_MEGABYTES);
    }
    return files.isEmpty() ? List.of() : QueryFiles.read(files, values);
  }

  WorkloadSamples.Result take(
      List<WorkloadQuery> queries, Server server, Connection connection, Output output)
      throws IOException, SQLException {
    WorkloadSamples samples = new WorkloadSamples(server.access(), queries);
    try (ProgressDisplay progress = output.progress("Samples", samples.tableCount())) {
      return samples.take(connection, new SampleBudget(rows, megabytes * MEGABYTE, time), progress);
    }
  }

  static void print(WorkloadSamples.Result result, Output output) {
    output.out().println();
    output
        .out()
        .println(
            result.tables() == 0
                ? "No table could be sampled"
                : String.format(
                    Locale.ROOT,
                    "Sampled %,d rows of %s (%.1f MB) into %s",
                    result.rows(),
                    Listing.tables(result.tables()),
                    (double) result.bytes() / MEGABYTE,
                    result.file()));
    Listing.print(output, "Tables not sampled, or not fully", result.skippedTables());
    Listing.print(output, "Queries that dpsub leaves alone", result.skippedQueries());
  }
}
