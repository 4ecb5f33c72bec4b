package io.dpsub.jdbc;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.Current;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.monitor.Faults;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Reading;
import io.dpsub.optimizer.explain.Explanation;
import io.dpsub.optimizer.explain.ListedForm;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.Pin;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.Script;
import io.dpsub.sql.text.ShapeFilter;
import io.dpsub.sql.text.StatementText;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Field;
import org.postgresql.core.Oid;
import org.postgresql.core.Tuple;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/** Answers {@code EXPLAIN DPSUB} and {@code EXPLAIN DPSUB ALL}. */
record ExplainDpsub(JdbcInvocation<?> call, Advisor advisor) {

  /** The option keeps a following ANALYZE from running the statement. */
  static String serverText(String query) throws SQLException {
    if (Script.statements(query).size() > 1) {
      throw new PSQLException(
          "EXPLAIN DPSUB takes one statement, with nothing after it", PSQLState.SYNTAX_ERROR);
    }
    return "EXPLAIN (COSTS) " + query;
  }

  /** The columns of a prepared text's result, given those of the text that the server holds. */
  static @Nullable ResultSetMetaData columns(
      DpsubStatement caller, String sql, @Nullable ResultSetMetaData described)
      throws SQLException {
    return ShapeFilter.mayAddressDriver(sql) && StatementText.of(sql, true, true).explainsAll()
        ? result(caller, ListedForm.COLUMNS, List.of()).getMetaData()
        : described;
  }

  ResultSet explain() throws SQLException {
    // First, so that a role that may not run the query learns nothing about its tables.
    List<String> originalPlan = originalPlan(call.text());
    // Unlike closing its rows, this cannot complete the statement.
    call.caller.statement.getMoreResults();
    // A function may have changed the role unseen, and estimates are made from users' rows.
    call.connection.backend.tracker().askAgain();
    Reason obstacle = call.examine();
    if (call.text().explainsAll()) {
      List<ListedForm> forms = obstacle == null ? forms(call.execution()) : List.of();
      return result(
          call.caller, ListedForm.COLUMNS, forms.stream().map(ListedForm::values).toList());
    }
    List<String> lines =
        obstacle != null
            ? unchanged(leftAlone(obstacle), Current.ORIGINAL, originalPlan)
            : explain(call.execution(), originalPlan);
    return result(call.caller, List.of("QUERY PLAN"), lines.stream().map(List::of).toList());
  }

  private List<ListedForm> forms(Execution execution) {
    return Faults.orElse(
        List.of(),
        () -> ListedForm.all(advisor.read(execution, call::millisLeft), advisor.inputs(execution)));
  }

  private List<String> explain(Execution execution, List<String> originalPlan) throws SQLException {
    Reading reading =
        Faults.orElse(
            new Reading.Refused(Reason.INTERNAL_ERROR),
            () -> advisor.read(execution, call::millisLeft));
    Current current = advisor.current(execution, call::millisLeft);
    Explanation explanation =
        Faults.orElse(
            leftAlone(Reason.INTERNAL_ERROR),
            () -> Explanation.of(reading, current.form(), advisor.inputs(execution)));
    Form form = explanation.form();
    if (form == null) {
      return unchanged(explanation, current, originalPlan);
    }
    Pin pin = Pin.of(execution.session().method(execution.options().pin()), form);
    List<String> lines = new ArrayList<>(explanation.lines(current.description()));
    lines.addAll(pinnedPlan(pin, form.sql()));
    return lines;
  }

  private static Explanation leftAlone(Reason reason) {
    return Explanation.leftAlone(new Reading.Refused(reason));
  }

  private static List<String> unchanged(
      Explanation explanation, Current current, List<String> plan) {
    List<String> lines = new ArrayList<>(explanation.lines(current.description()));
    lines.add("Server's plan:");
    lines.addAll(plan);
    return lines;
  }

  private List<String> originalPlan(StatementText text) throws SQLException {
    Statement statement = call.caller.statement;
    return lines(
        text.prepared()
            ? ((PreparedStatement) statement).executeQuery()
            : statement.executeQuery(serverText(text.explained())));
  }

  private List<String> pinnedPlan(Pin pin, RewrittenSql sql) throws SQLException {
    List<String> lines = new ArrayList<>();
    Outcome outcome = call.caller.attempts.explain(pin, sql, call.parameters);
    if (outcome instanceof Outcome.Rows plan) {
      lines.add("Server's plan, held by " + pin.method().name().toLowerCase(Locale.ROOT) + ":");
      lines.addAll(lines(plan.rows()));
    } else if (outcome instanceof Outcome.Failed failed) {
      lines.add(
          "The server refuses the rewrite, so the original would run: "
              + failed.cause().getMessage());
    }
    return lines;
  }

  private static List<String> lines(ResultSet plan) throws SQLException {
    List<String> lines = new ArrayList<>();
    while (plan.next()) {
      lines.add("  " + plan.getString(1));
    }
    return lines;
  }

  private static ResultSet result(
      DpsubStatement caller, List<String> columns, List<List<String>> values) throws SQLException {
    int limit = caller.getMaxRows();
    List<Tuple> rows = new ArrayList<>();
    for (List<String> row :
        limit > 0 && limit < values.size() ? values.subList(0, limit) : values) {
      byte[][] encoded = new byte[row.size()][];
      for (int i = 0; i < encoded.length; i++) {
        encoded[i] = caller.connection.driverConnection.encodeString(row.get(i));
      }
      rows.add(new Tuple(encoded));
    }
    return caller.results.madeUp(
        columns.stream().map(name -> new Field(name, Oid.TEXT)).toArray(Field[]::new), rows);
  }
}
