package io.dpsub.cli.stats;

import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import io.dpsub.cli.console.TextTable;
import io.dpsub.sql.text.Names;
import io.dpsub.stats.Column;
import io.dpsub.stats.ColumnStatistics;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.Table;
import io.dpsub.stats.read.ListedTable;
import io.dpsub.workbench.CatalogSession;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.ValueRange;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
  private static final String PART = "(\"(?:[^\"]++|\"\")++\"|[^.\"]++)";
  private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);

  @Parameters(paramLabel = "TABLE", description = "A name as in SQL, with or without its schema.")
  private String tableName;

  @Mixin private ServerOptions serverOptions;
  @Mixin private Output output;

  private record Result(
      String schema,
      String table,
      boolean view,
      long rows,
      long pages,
      String statistics,
      List<ColumnResult> columns) {}

  /** Width is the bytes of an average value; bytes is that for all the values. */
  private record ColumnResult(
      String name,
      String type,
      @Nullable Integer width,
      @Nullable Long bytes,
      @Nullable Long distinct,
      @Nullable Double nullFraction,
      @Nullable String low,
      @Nullable String high) {}

  @Override
  public Integer call() throws SQLException {
    RelationName wanted = parse(tableName.strip());
    Server server = serverOptions.server();
    SessionContext context = server.session();
    try (CatalogSession session = server.catalog(context.role())) {
      ListedTable listed = find(session, context, wanted);
      Table table =
          session
              .tables(List.of(listed.name()))
              .getOrDefault(listed.name(), Optional.empty())
              .orElseThrow(
                  () ->
                      new CommandException(
                          ExitCode.FAILED, listed.name() + " is locked for a change; try again"));
      List<ColumnResult> columns = new ArrayList<>();
      for (Column column : table.columns()) {
        columns.add(describe(table, column, ValueRange.of(session.connection(), table, column)));
      }
      Result result =
          new Result(
              table.schema(),
              table.name(),
              table.viewDefinition() != null,
              Math.round(table.rows()),
              Math.round(table.pages()),
              listed.health(table).name().toLowerCase(Locale.ROOT),
              columns);
      if (output.json()) {
        output.printJson(result);
      } else {
        print(result, listed.health(table));
      }
      return ExitCode.OK;
    }
  }

  private static RelationName parse(String text) {
    Matcher parts = NAME.matcher(text);
    if (!parts.matches()) {
      throw new InputRefused(text + " is not a name such as orders or sales.\"Orders\"");
    }
    String schema = parts.group(1);
    return new RelationName(
        schema == null ? null : Names.parse(schema), Names.parse(parts.group(2)));
  }

  private static ListedTable find(
      CatalogSession session, SessionContext context, RelationName wanted) throws SQLException {
    List<ListedTable> named = session.list(wanted.name());
    List<String> schemas =
        wanted.schema() == null ? session.schemas(context) : List.of(wanted.schema());
    for (String schema : schemas) {
      for (ListedTable table : named) {
        if (schema.equals(table.name().schema())) {
          return table;
        }
      }
    }
    String advice =
        named.stream()
            .findFirst()
            .map(ListedTable::name)
            .map(
                other ->
                    "; did you mean %s.%s?"
                        .formatted(
                            Names.alwaysQuote(String.valueOf(other.schema())),
                            Names.alwaysQuote(other.name())))
            .orElse(" in the schemas that this role may use");
    throw new InputRefused("there is no table " + wanted + advice);
  }

  private static ColumnResult describe(Table table, Column column, ValueRange range) {
    ColumnStatistics found = column.statistics();
    return found == null
        ? new ColumnResult(column.name(), column.type(), null, null, null, null, null, null)
        : new ColumnResult(
            column.name(),
            column.type(),
            found.width(),
            Math.round(found.width() * table.rows() * (1 - found.nullFraction())),
            Math.round(found.distinct()),
            found.nullFraction(),
            range.low(),
            range.high());
  }

  private void print(Result result, ListedTable.Health health) {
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
    for (ColumnResult column : result.columns()) {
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
    switch (health) {
      case MISSING -> output.note("It has no statistics; 'dpsub warm --analyze' collects them.");
      case STALE -> output.note("Its statistics are stale; 'dpsub warm --analyze' renews them.");
      case HIDDEN -> output.note("This role's rights or row security hide its statistics.");
      case GOOD -> {}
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
