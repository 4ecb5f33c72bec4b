package io.dpsub.cli.ab;

import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Interruption;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.explain.Workbench;
import io.dpsub.cli.workload.ReadOnlyGuard;
import io.dpsub.cli.workload.WorkloadQuery;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.stats.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The joins that cost a database most time, according to pg_stat_statements. */
final class TopJoins {
  private static final Duration CAP = Duration.ofMinutes(1);

  /** Each of the costliest statements is read against the catalog, but no more than these. */
  private static final int MOST_READ = 2000;

  private static final String STATEMENTS =
      """
      SELECT query, sum(calls), sum(total_exec_time + total_plan_time)
      FROM %s.pg_stat_statements
      WHERE dbid = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())
        AND query IS NOT NULL AND calls > 0
      GROUP BY query ORDER BY 3 DESC LIMIT %s
      """;

  private record Entry(String sql, long calls, double totalMs, double meanMs) {}

  private TopJoins() {}

  static void print(Server server, int count, Output output) throws SQLException {
    List<Entry> entries = read(server, count);
    if (output.json()) {
      output.printJson(entries);
      return;
    }
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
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

  private static List<Entry> read(Server server, int count) throws SQLException {
    List<Entry> entries = new ArrayList<>();
    try (Interruption interruption = new Interruption();
        Workbench bench = Workbench.open(server, interruption);
        Statement statement = bench.connection().createStatement()) {
      ReadOnlyGuard.begin(bench.connection(), CAP);
      try (ResultSet rows =
          statement.executeQuery(STATEMENTS.formatted(schema(statement), MOST_READ))) {
        while (entries.size() < count && !interruption.requested() && rows.next()) {
          String sql = rows.getString(1);
          if (isJoin(bench, sql)) {
            long calls = rows.getLong(2);
            entries.add(new Entry(sql, calls, rows.getDouble(3), rows.getDouble(3) / calls));
          }
        }
      }
    }
    return entries;
  }

  private static String schema(Statement statement) throws SQLException {
    try (ResultSet row =
        statement.executeQuery(
            "SELECT extnamespace::regnamespace FROM pg_catalog.pg_extension"
                + " WHERE extname = 'pg_stat_statements'")) {
      if (!row.next()) {
        throw new CommandException(
            ExitCode.FAILED, "--top needs CREATE EXTENSION pg_stat_statements in this database");
      }
      return row.getString(1);
    }
  }

  /** Whether it is a join of the application's own tables that dpsub could work on. */
  private static boolean isJoin(Workbench bench, String sql) {
    return bench.read(WorkloadQuery.ofNormalized(sql).text()) instanceof Optimizable statement
        && !statement.traits().writes()
        && (statement.tables().size() > 1
            || statement.blocks().stream().anyMatch(block -> block.relations().size() > 1))
        && statement.tables().stream().noneMatch(TopJoins::isCatalog);
  }

  private static boolean isCatalog(Table table) {
    return table.schema().equals("pg_catalog")
        || table.schema().equals("information_schema")
        || table.name().startsWith("pg_stat_statements");
  }
}
