package io.dpsub.cli.advise.statement;

import io.dpsub.sql.text.Names;
import io.dpsub.workbench.trial.PlanExpression;
import io.dpsub.workbench.trial.RealTable;
import io.dpsub.workbench.trial.RealTables;
import io.dpsub.workbench.trial.TableScan;
import io.dpsub.workbench.trial.TrialSession;
import io.dpsub.workbench.trial.Variant;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGobject;

/**
 * Gives a text from pg_stat_statements values from the columns that its markers are compared to.
 */
record DrawnValues(TrialSession session, RealTables tables) {
  private static final int SAMPLE_ROWS = 5000;

  private static final Pattern MARKER = Pattern.compile("(ANY \\()?\\(*(ARRAY\\[)?\\(*\\$\\d+.*");

  /** A marker, and the SQL that gives its value from a row. */
  private record Wanted(int marker, String value) {}

  private record Drawn(List<@Nullable String> texts) {}

  /** Takes the values for each scan from one row, so that they occur together. */
  WorkloadQuery draw(WorkloadQuery typed) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>(typed.values());
    List<@Nullable Object> nulls = new ArrayList<>(values);
    nulls.replaceAll(value -> value instanceof PGobject object ? like(object, null) : value);
    Variant generic =
        new Variant(typed.withValues(nulls), Map.of("plan_cache_mode", "force_generic_plan"));
    for (TableScan scan : tables.scans(session.plan(generic, List.of()))) {
      List<Wanted> wanted = new ArrayList<>();
      Map<String, String> bounds = new LinkedHashMap<>();
      scan.step().conditions().stream()
          .flatMap(condition -> condition.terms("OR").stream())
          .flatMap(term -> term.terms("AND").stream())
          .flatMap(term -> term.operation().stream())
          .forEach(operation -> want(operation, scan, wanted, bounds));
      List<@Nullable String> texts =
          wanted.isEmpty() ? List.of() : row(scan.table(), wanted, bounds);
      for (int i = 0; i < texts.size(); i++) {
        int at = wanted.get(i).marker() - 1;
        if (texts.get(i) != null && at >= 0 && at < values.size()) {
          values.set(at, like(values.get(at), texts.get(i)));
        }
      }
    }
    return typed.withValues(values);
  }

  private static void want(
      PlanExpression.Operation operation,
      TableScan scan,
      List<Wanted> wanted,
      Map<String, String> bounds) {
    boolean straight = operation.left().readsOnly(scan.aliases());
    PlanExpression own = straight ? operation.left() : operation.right();
    PlanExpression other = straight ? operation.right() : operation.left();
    Matcher marker = MARKER.matcher(other.unqualified());
    if (!own.readsOnly(scan.aliases()) || !marker.matches()) {
      return;
    }
    String column = "(" + own.unqualified().replace("?", "??") + ")";
    String operator = operation.operator();
    if (operator.matches("[<>]=?")) {
      // An open range takes the end of the column, as "newer than" and "due before" usually do.
      bounds.merge(
          column, operator.startsWith(">") == straight ? " DESC" : " ASC", (one, another) -> "");
    }
    String value =
        operator.startsWith("~~")
            ? column + " || '%'"
            : marker.group(1) != null && marker.group(2) == null ? "ARRAY[" + column + "]" : column;
    other.markers().forEach(number -> wanted.add(new Wanted(number, "(" + value + ")::text")));
  }

  private List<@Nullable String> row(
      RealTable table, List<Wanted> wanted, Map<String, String> bounds) throws SQLException {
    String texts = wanted.stream().map(Wanted::value).collect(Collectors.joining(", "));
    String order =
        bounds.entrySet().stream()
            .filter(bound -> !bound.getValue().isEmpty())
            .map(bound -> bound.getKey() + bound.getValue() + ", ")
            .collect(Collectors.joining());
    String sql =
        "SELECT ARRAY[%s] AS texts FROM %s TABLESAMPLE SYSTEM (%s) ORDER BY num_nulls(%1$s), %srandom() LIMIT 1"
            .formatted(
                texts,
                Names.quote(table.name()),
                Math.min(100, 100 * SAMPLE_ROWS / Math.max(1, table.rows())),
                order);
    return session.queryAsLogin(Drawn.class, sql).stream()
        .findFirst()
        .map(Drawn::texts)
        .orElse(List.of());
  }

  /** A value of the type that a placeholder was given. */
  private static Object like(@Nullable Object placeholder, @Nullable String text) {
    PGobject value = new PGobject();
    value.setType(
        placeholder instanceof PGobject typed
            ? typed.getType()
            : placeholder instanceof Number ? "int8" : "text");
    try {
      value.setValue(text);
    } catch (SQLException e) {
      throw new IllegalStateException("a plain PGobject takes any text", e);
    }
    return value;
  }
}
