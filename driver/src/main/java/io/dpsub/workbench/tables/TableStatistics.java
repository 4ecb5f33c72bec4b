package io.dpsub.workbench.tables;

import io.dpsub.sql.text.Names;
import io.dpsub.stats.Column;
import io.dpsub.stats.ColumnStatistics;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.Table;
import io.dpsub.stats.read.ListedTable;
import io.dpsub.workbench.CatalogSession;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.TargetDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One table's statistics.
 *
 * @param statistics good, missing, stale or hidden
 */
public record TableStatistics(
    String schema,
    String table,
    boolean view,
    long rows,
    long pages,
    String statistics,
    List<ColumnResult> columns) {
  private static final String PART = "(\"(?:[^\"]++|\"\")++\"|[^.\"]++)";
  private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);

  /** Width is the bytes of an average value; bytes is that for all the values. */
  public record ColumnResult(
      String name,
      String type,
      @Nullable Integer width,
      @Nullable Long bytes,
      @Nullable Long distinct,
      @Nullable Double nullFraction,
      @Nullable String low,
      @Nullable String high) {}

  /** As the database's login sees the table that it calls so. */
  public static TableStatistics read(TargetDatabase database, CatalogSession catalog, String name)
      throws SQLException {
    CatalogSession session = new CatalogSession(catalog.connection(), database.login().role());
    ListedTable listed = find(session, database.login(), parse(name));
    Table table =
        session
            .tables(List.of(listed.name()))
            .getOrDefault(listed.name(), Optional.empty())
            .orElseThrow(
                () -> new SQLException(listed.name() + " is locked for a change; try again"));
    List<ColumnResult> columns = new ArrayList<>();
    for (Column column : table.columns()) {
      columns.add(describe(table, column, ValueRange.of(session.connection(), table, column)));
    }
    return new TableStatistics(
        table.schema(),
        table.name(),
        table.viewDefinition() != null,
        Math.round(table.rows()),
        Math.round(table.pages()),
        listed.health(table).name().toLowerCase(Locale.ROOT),
        columns);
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
}
