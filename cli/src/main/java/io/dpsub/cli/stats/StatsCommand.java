package io.dpsub.cli.stats;

import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import io.dpsub.cli.console.TextTable;
import io.dpsub.workbench.CatalogSession;
import io.dpsub.workbench.tables.TableStatistics;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code dpsub stats}. */
@Command(
    name = "stats",
    description = "Shows a table's statistics as the driver reads them from the server.",
    footer = {
      "  dpsub stats --url jdbc:postgresql://localhost/shop orders",
      "  dpsub stats --url jdbc:postgresql://localhost/shop --json 'sales.\"OrderLines\"'"
    })
public final class StatsCommand implements Callable<Integer> {
  private static final int MAX_VALUE_LENGTH = 30;

  @Parameters(paramLabel = "TABLE", description = "A name as in SQL, with or without its schema.")
  private String tableName;

  @Mixin private ServerOptions serverOptions;
  @Mixin private Output output;

  @Override
  public Integer call() throws SQLException {
    Server server = serverOptions.server();
    try (CatalogSession session = server.catalog()) {
      TableStatistics result = TableStatistics.read(server.access(), session, tableName.strip());
      if (output.json()) {
        output.printJson(result);
      } else {
        print(result);
      }
      return ExitCode.OK;
    }
  }

  private void print(TableStatistics result) {
    String name = TextTable.printable(result.schema() + "." + result.table());
    output
        .out()
        .println(
            result.view()
                ? name + " is a view, which is estimated from the tables inside it"
                : name
                    + ": about "
                    + format("%,d", result.rows())
                    + " rows in "
                    + format("%,d", result.pages())
                    + " pages");
    output.out().println();
    TextTable table =
        new TextTable("column", "type", ">width", ">bytes", ">distinct", ">nulls", "low", "high");
    for (TableStatistics.ColumnResult column : result.columns()) {
      Double nulls = column.nullFraction();
      table.row(
          column.name(),
          column.type(),
          column.width(),
          format("%,d", column.bytes()),
          format("%,d", column.distinct()),
          nulls == null ? "" : format("%.1f%%", 100 * nulls),
          shorten(column.low()),
          shorten(column.high()));
    }
    table.print(output.out());
    switch (result.statistics()) {
      case "missing" -> output.note("It has no statistics; 'dpsub warm --analyze' collects them.");
      case "stale" -> output.note("Its statistics are stale; 'dpsub warm --analyze' renews them.");
      case "hidden" -> output.note("This role's rights or row security hide its statistics.");
      default -> {}
    }
  }

  private static String format(String pattern, @Nullable Number value) {
    return value == null ? "" : String.format(Locale.ROOT, pattern, value);
  }

  private static @Nullable String shorten(@Nullable String value) {
    return value == null || value.codePointCount(0, value.length()) <= MAX_VALUE_LENGTH
        ? value
        : value.substring(0, value.offsetByCodePoints(0, MAX_VALUE_LENGTH - 3)) + "...";
  }
}
