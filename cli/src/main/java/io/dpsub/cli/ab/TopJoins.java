package io.dpsub.cli.ab;

import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.workload.CountedStatement;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** The joins that cost a database most time, according to pg_stat_statements. */
final class TopJoins {

  private TopJoins() {}

  static void print(Server server, int count, Output output) throws SQLException {
    List<CountedStatement> entries = read(server, count);
    if (output.json()) {
      output.printJson(entries);
      return;
    }
    for (int i = 0; i < entries.size(); i++) {
      CountedStatement entry = entries.get(i);
      output
          .out()
          .printf(
              Locale.ROOT,
              "-- name: top-%d%n-- %s in all; calls: %d, %s each%n%s%n;%n%n",
              i + 1,
              Durations.format(entry.totalMs()),
              entry.calls(),
              Durations.format(entry.meanMs()),
              entry.sql().replaceAll("[\\p{Cc}&&[^\\n\\t]]", " "));
    }
    output.note(
        entries.isEmpty()
            ? "pg_stat_statements has no join of this database that this role may see."
            : "To run one, put its values for $1, $2... above it, as in: -- parameters: 42 'open'");
  }

  private static List<CountedStatement> read(Server server, int count) throws SQLException {
    try (Interruption interruption = new Interruption();
        Workbench bench = server.workbench(interruption)) {
      return CountedStatement.costliest(server, "--top").stream()
          .takeWhile(entry -> !interruption.requested())
          .filter(entry -> bench.isJoin(WorkloadQuery.ofNormalized(entry.sql())))
          .limit(count)
          .toList();
    }
  }
}
