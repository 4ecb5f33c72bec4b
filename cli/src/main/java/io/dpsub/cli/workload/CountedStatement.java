package io.dpsub.cli.workload;

import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Server;
import io.dpsub.workbench.ReadOnlyWork;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** An entry of pg_stat_statements, whose text has a numbered marker for each value. */
public record CountedStatement(String sql, long calls, double totalMs, double meanMs) {
  private static final Duration CAP = Duration.ofMinutes(1);
  private static final int MOST_READ = 2000;

  private static final String STATEMENTS =
      """
      SELECT query, sum(calls), sum(total_exec_time + total_plan_time)
      FROM %s.pg_stat_statements
      WHERE dbid = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())
        AND queryid IS NOT NULL AND query IS NOT NULL AND calls > 0
      GROUP BY query ORDER BY 3 DESC LIMIT %s
      """;

  /**
   * Those of this database that the role may see, the costliest first.
   *
   * @param purpose the subject of the message for a database without the extension
   */
  public static List<CountedStatement> costliest(Server server, String purpose)
      throws SQLException {
    try (Connection connection = server.connect();
        Statement statement = connection.createStatement()) {
      ReadOnlyWork.begin(connection, CAP);
      ResultSet schema =
          statement.executeQuery(
              "SELECT extnamespace::regnamespace FROM pg_catalog.pg_extension"
                  + " WHERE extname = 'pg_stat_statements'");
      if (!schema.next()) {
        throw new CommandException(
            ExitCode.FAILED,
            purpose + " needs CREATE EXTENSION pg_stat_statements in this database");
      }
      List<CountedStatement> entries = new ArrayList<>();
      ResultSet rows = statement.executeQuery(STATEMENTS.formatted(schema.getString(1), MOST_READ));
      while (rows.next()) {
        long calls = rows.getLong(2);
        entries.add(
            new CountedStatement(
                rows.getString(1), calls, rows.getDouble(3), rows.getDouble(3) / calls));
      }
      return entries;
    }
  }
}
