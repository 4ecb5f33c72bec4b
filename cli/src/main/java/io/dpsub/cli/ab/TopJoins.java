package io.dpsub.cli.ab;

import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.workload.ReadOnlyGuard;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.StatementText;
import io.dpsub.sql.text.Token;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The joins that cost a database most time, according to pg_stat_statements. */
final class TopJoins {
  private static final Duration CAP = Duration.ofMinutes(1);
  private static final Pattern READS_CATALOG =
      Pattern.compile("(?i)\\b(from|join)\\s+(pg_|information_schema\\.)");

  private static final String STATEMENTS =
      """
      SELECT query, sum(calls), sum(total_exec_time + total_plan_time)
      FROM %s.pg_stat_statements
      WHERE dbid = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())
        AND query IS NOT NULL AND calls > 0
      GROUP BY query ORDER BY 3 DESC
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
    int minTables = server.options().minTables();
    List<Entry> entries = new ArrayList<>();
    try (Connection connection = server.connect();
        Statement statement = connection.createStatement()) {
      ReadOnlyGuard.begin(connection, CAP);
      try (ResultSet rows = statement.executeQuery(STATEMENTS.formatted(schema(statement)))) {
        while (entries.size() < count && rows.next()) {
          String sql = rows.getString(1);
          if (tables(sql) >= minTables && !READS_CATALOG.matcher(sql).find()) {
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

  /** Counts each FROM, JOIN and comma of a FROM list. Normalized texts are not always valid SQL. */
  private static int tables(String sql) {
    if (!StatementText.mayJoin(sql)) {
      return 0;
    }
    int tables = 0;
    int depth = 0;
    BitSet inSelect = new BitSet();
    BitSet inFrom = new BitSet();
    for (Token token : Lexer.tokens(sql, true)) {
      switch (token.text().toLowerCase(Locale.ROOT)) {
        case "(", "[" -> {
          inSelect.clear(++depth);
          inFrom.clear(depth);
        }
        case ")", "]" -> depth = Math.max(0, depth - 1);
        case "select" -> inSelect.set(depth);
        case "from" -> {
          tables += inSelect.get(depth) ? 1 : 0;
          inFrom.set(depth, inSelect.get(depth) || inFrom.get(depth));
          inSelect.clear(depth);
        }
        case "where", "group", "order", "window", "union", "intersect", "except" ->
            inFrom.clear(depth);
        case "join" -> tables++;
        case "," -> tables += inFrom.get(depth) ? 1 : 0;
        default -> {}
      }
    }
    return tables;
  }
}
