package io.dpsub.workbench.projection;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.FromSyntax;
import io.dpsub.sql.syntax.ParsedStatement;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.ProjectionDefinition;
import io.dpsub.stats.ProjectionDefinition.Measure;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.Rows;
import io.dpsub.workbench.projection.ExactValues.Value;
import io.dpsub.workbench.projection.SourceTable.SourceColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A {@code SELECT ... FROM table GROUP BY ...} that can be kept exact. */
public final class ProjectionQuery {
  private static final int MOST_KEYS = 32;
  private static final int MOST_MEASURES = 100;

  /** A copy of that many fits on a page, whatever their values. */
  private static final int MOST_COLUMNS = 200;

  private final SourceTable table;
  private final ExactValues values;

  /** These are by name or by spelling, in the order written. */
  public final Map<String, SourceColumn> columns = new LinkedHashMap<>();

  public final Map<String, Value> keys = new LinkedHashMap<>();
  public final Map<String, Value> summed = new LinkedHashMap<>();
  public final Set<String> counted = new LinkedHashSet<>();

  private ProjectionQuery(StatementText text, SourceTable table) {
    this.table = table;
    values = new ExactValues(text, this::column);
  }

  /** Throws a {@link InputRefused} that names the part which cannot be kept, and why. */
  public static ProjectionQuery of(Connection connection, String sql) throws SQLException {
    StatementText text = StatementText.of(sql.replaceFirst("^\uFEFF", ""), false, true);
    QuerySyntax query;
    try {
      query = ParsedStatement.of(text).query();
    } catch (Refusal e) {
      throw refusal("the query", "is not one SELECT that dpsub can read");
    }
    if (!(query.body() instanceof QuerySyntax.Select select)
        || query.with() != null
        || select.from().size() != 1
        || !(select.from().get(0) instanceof FromSyntax.Item from)
        || !(from.content() instanceof FromSyntax.Named named)
        || (from.alias() != null && !from.alias().columns().isEmpty())) {
      throw refusal("the query", "must read one table; queries can join its projection to others");
    } else if (select.where() != null || select.having() != null) {
      throw refusal(
          select.where() != null ? "WHERE" : "HAVING",
          "belongs in the queries; group by the columns that they filter on");
    } else if (select.distinct()
        || !select.distinctOn().isEmpty()
        || select.groupingSets()
        || !query.cuts().isEmpty()) {
      throw refusal(
          "DISTINCT, LIMIT or a grouping set", "belongs in the queries, not in their projection");
    }
    ProjectionQuery checked = new ProjectionQuery(text, SourceTable.read(connection, named.name()));
    for (Expr key : Objects.requireNonNullElse(select.groupBy(), List.<Expr>of())) {
      checked.addKey(checked.resolve(key, select.items()));
    }
    select.items().forEach(item -> checked.addItem(item.value()));
    if (checked.keys.size() > MOST_KEYS || checked.counted.size() > MOST_MEASURES) {
      throw refusal(
          "the query", "has over " + MOST_KEYS + " keys or " + MOST_MEASURES + " aggregates");
    } else if (checked.columns.size() > MOST_COLUMNS) {
      throw refusal("the query", "reads over " + MOST_COLUMNS + " columns");
    } else if (checked.definition().json().contains("$dpsub")) {
      throw refusal("$dpsub", "is how the projection's SQL quotes its functions");
    }
    // The server finds the rest, such as a wrong alias. Planning would call the functions in the
    // table's indexes, with this role's rights.
    Rows.execute(
        connection, "PREPARE dpsub_checked AS " + text.body() + "\n; DEALLOCATE dpsub_checked");
    return checked;
  }

  public static InputRefused refusal(Object part, String reason) {
    return new InputRefused("no projection: " + part + " " + reason);
  }

  public ProjectionDefinition definition() {
    return new ProjectionDefinition(
        ProjectionDefinition.FORMAT,
        table.schema(),
        table.name(),
        columns.values().stream()
            .map(
                each ->
                    Names.quote(each.name())
                        + " "
                        + each.declared()
                        + (each.collatable() ? " COLLATE " + each.collation() : ""))
            .toList(),
        keys.keySet().stream()
            .map(
                key ->
                    new ProjectionDefinition.Key(
                        key,
                        storedType(key),
                        plain(key)
                            .filter(SourceColumn::enumerated)
                            .map(SourceColumn::declared)
                            .orElse(null)))
            .toList(),
        counted.stream()
            .map(
                each ->
                    new Measure(each, summed.containsKey(each) ? summed.get(each).type() : null))
            .toList());
  }

  public String storedType(String key) {
    String type = Objects.requireNonNull(keys.get(key)).type();
    return type.equals("enum") ? "text" : type;
  }

  /** The expression, with each column as the function writes it. */
  public String over(String expression, Function<SourceColumn, String> value) {
    return Lexer.tokens(expression, true).stream()
        .map(token -> plain(token.text()).map(value).orElse(token.text()))
        .collect(Collectors.joining("", "(", ")"));
  }

  /** Whether more of a column matters than whether it is NULL. */
  public boolean needsValueOf(SourceColumn column) {
    String spelling = Names.alwaysQuote(column.name());
    return ExactValues.column(column).isComputedWith()
        && (summed.containsKey(spelling)
            || Stream.concat(
                    keys.keySet().stream(), counted.stream().filter(each -> !each.equals(spelling)))
                .anyMatch(each -> each.contains(spelling)));
  }

  /** The column, if that is all that an expression is. */
  public Optional<SourceColumn> plain(String spelling) {
    return columns.values().stream()
        .filter(column -> Names.alwaysQuote(column.name()).equals(spelling))
        .findFirst();
  }

  private SourceColumn column(Expr.Name name) {
    values.require(!name.star(), name, "is neither a key nor an aggregate");
    String last = name.path().get(name.path().size() - 1);
    SourceColumn column = table.columns().get(last);
    if (column == null) {
      throw refusal(last, "is not a column of " + table.name());
    } else if (column.problem() != null) {
      throw refusal(last, column.problem());
    }
    columns.put(last, column);
    return column;
  }

  /** A key may be the position or the label of an item. */
  private Expr resolve(Expr key, List<QuerySyntax.Item> items) {
    for (int i = 0; i < items.size(); i++) {
      String label = items.get(i).alias();
      if ((key instanceof Expr.Literal position && String.valueOf(i + 1).equals(position.text()))
          || (key instanceof Expr.Name name
              && label != null
              && name.path().equals(List.of(label))
              && !table.columns().containsKey(label))) {
        return items.get(i).value();
      }
    }
    return key;
  }

  private void addKey(Expr key) {
    Value value = values.of(key);
    values.require(!key.constant(), key, "is a constant");
    values.require(
        value.identical(),
        key,
        "is no key: equal values of its type, " + value.type() + ", are not known to be identical");
    keys.put(values.spelling(key), value);
  }

  private void addItem(Expr item) {
    if (keys.containsKey(values.spelling(item))) {
      return;
    }
    String function = item instanceof Expr.Apply call && call.is(Expr.Form.CALL) ? call.name() : "";
    if (function.matches("min|max")) {
      values.require(
          item.arguments().stream().map(values::spelling).allMatch(keys::containsKey),
          item,
          "cannot be taken back when a row goes; only that of a key can be had");
      return;
    }
    values.require(
        function.matches("count|sum|avg") && values.spelling(item).startsWith(function + " ("),
        item,
        "is not a key, or a count, sum or avg");
    Expr.Call call = Objects.requireNonNull(((Expr.Apply) item).call());
    values.require(
        !call.distinct() && !call.filtered() && !call.sorted(),
        item,
        "has DISTINCT, FILTER or ORDER BY; group by the columns that it needs");
    for (Expr argument : item.arguments()) {
      Value value = values.of(argument);
      if (!function.equals("count")) {
        values.require(
            value.isNumber(),
            item,
            "would drift: only sums of integers and numeric are exact, and this is "
                + value.type());
        summed.put(values.spelling(argument), value);
      }
      counted.add(values.spelling(argument));
    }
  }
}
