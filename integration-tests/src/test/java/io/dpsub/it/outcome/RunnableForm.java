package io.dpsub.it.outcome;

import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.explain.ListedForm;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Another form of a query, to be run through pgjdbc.
 *
 * @param settings as {@code name=value, name=value}
 * @param precondition an expression to evaluate first, or nothing
 */
public record RunnableForm(
    List<String> rules, String settings, String precondition, SentQuery query) {
  /** The columns of these rules' forms lose their origin, which the driver then supplies. */
  private static final Set<String> LOSING_ORIGINS =
      Set.of("split-or", "latest-per-group", "decorrelate", "push-keys", "aggregate-first");

  /** What {@code EXPLAIN DPSUB ALL} lists. */
  public static List<RunnableForm> listed(Connection dpsub, SentQuery original)
      throws SQLException {
    List<RunnableForm> forms = new ArrayList<>();
    try (Statement statement =
            Outcome.execute(dpsub, original.withSql("EXPLAIN DPSUB ALL " + original.sql()));
        ResultSet rows = statement.getResultSet()) {
      while (rows.next()) {
        List<Integer> order =
            split(rows.getString("parameters")).map(index -> Integer.parseInt(index) - 1).toList();
        forms.add(
            new RunnableForm(
                split(rows.getString("rules")).toList(),
                rows.getString("settings"),
                "",
                rebound(original, rows.getString("sql"), order)));
      }
    }
    return forms;
  }

  public static RunnableForm of(Form form, SentQuery original, boolean withPrecondition) {
    return new RunnableForm(
        form.recipe().rules(),
        ListedForm.settings(form.recipe()),
        withPrecondition ? form.precondition() : "",
        rebound(original, form.sql().text(), form.sql().parameterOrder()));
  }

  public boolean keepsOrigins() {
    return Collections.disjoint(rules, LOSING_ORIGINS);
  }

  /** A query that makes the settings, until the transaction ends. */
  public String preamble() {
    return Stream.concat(
            split(settings).map(each -> "set_config('" + each.replace("=", "', '") + "', true)"),
            Stream.of(precondition).filter(each -> !each.isEmpty()))
        .collect(Collectors.joining(", ", "SELECT ", ""));
  }

  /** Takes one round trip, on a connection in autocommit. */
  public Outcome on(Connection plain) {
    return Outcome.ofSecond(plain, query.withSql(preamble() + "; " + query.sql()));
  }

  @Override
  public String toString() {
    return rules + " under " + settings + ": " + query;
  }

  private static SentQuery rebound(SentQuery original, String sql, List<Integer> order) {
    List<?> values = original.parameters();
    return new SentQuery(sql, values == null ? null : order.stream().map(values::get).toList());
  }

  private static Stream<String> split(String list) {
    return Stream.of(list.split(", ?")).filter(each -> !each.isEmpty());
  }
}
