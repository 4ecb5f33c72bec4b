package io.dpsub.jdbc;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.Current;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.monitor.Faults;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Reading;
import io.dpsub.optimizer.explain.Explanation;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.Pin;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.Script;
import io.dpsub.sql.text.StatementText;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.postgresql.core.Field;
import org.postgresql.core.Oid;
import org.postgresql.core.Tuple;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/** Answers {@code EXPLAIN DPSUB}. */
record ExplainDpsub(StatementCall call, Advisor advisor) {

  /** The option keeps a following ANALYZE from running the statement. */
  static String serverText(String query) throws SQLException {
    if (Script.statements(query).size() > 1) {
      throw new PSQLException(
          "EXPLAIN DPSUB takes one statement, with nothing after it", PSQLState.SYNTAX_ERROR);
    }
    return "EXPLAIN (COSTS) " + query;
  }

  ResultSet explain() throws SQLException {
    // First, so that a role that may not run the query learns nothing about its tables.
    List<String> originalPlan = originalPlan(call.text());
    // Unlike closing its rows, this cannot complete the statement.
    call.caller.statement.getMoreResults();
    // A function may have changed the role unseen, and estimates are made from users' rows.
    call.connection.backend.tracker().askAgain();
    Eligibility eligibility = call.examine();
    if (eligibility instanceof Eligibility.Ineligible ineligible) {
      return unchanged(leftAlone(ineligible.reason()), Current.ORIGINAL, originalPlan);
    }
    Execution execution = ((Eligibility.Eligible) eligibility).execution();
    Explanation explanation =
        Faults.orElse(
            leftAlone(Reason.INTERNAL_ERROR),
            () ->
                Explanation.ofBest(
                    advisor.read(execution, call::millisLeft), advisor.inputs(execution), 0));
    Current current = advisor.current(execution, call::millisLeft);
    Form form = explanation.form();
    if (form == null) {
      return unchanged(explanation, current, originalPlan);
    }
    Pin pin = Pin.of(execution.session().method(execution.options().pin()), form);
    List<String> lines = new ArrayList<>(explanation.lines(current.description()));
    lines.addAll(pinnedPlan(pin, form.sql(), call.parameters));
    return result(lines);
  }

  private static Explanation leftAlone(Reason reason) {
    return Explanation.leftAlone(new Reading.Refused(reason));
  }

  private ResultSet unchanged(Explanation explanation, Current current, List<String> plan)
      throws SQLException {
    List<String> lines = new ArrayList<>(explanation.lines(current.description()));
    lines.add("Server's plan:");
    lines.addAll(plan);
    return result(lines);
  }

  private List<String> originalPlan(StatementText text) throws SQLException {
    Statement statement = call.caller.statement;
    return lines(
        text.prepared()
            ? ((PreparedStatement) statement).executeQuery()
            : statement.executeQuery(serverText(text.explained())));
  }

  private List<String> pinnedPlan(Pin pin, RewrittenSql sql, Parameters parameters)
      throws SQLException {

    List<String> lines = new ArrayList<>();
    Outcome outcome = call.caller.attempts.explain(pin, sql, parameters);
    if (outcome instanceof Outcome.Rows plan) {
      lines.add("Server's plan, pinned by " + pin.method().name().toLowerCase(Locale.ROOT) + ":");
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

  private ResultSet result(List<String> lines) throws SQLException {
    int limit = call.caller.getMaxRows();
    List<Tuple> rows = new ArrayList<>();
    for (String line : limit > 0 && limit < lines.size() ? lines.subList(0, limit) : lines) {
      rows.add(
          new Tuple(new byte[][] {call.caller.connection.driverConnection.encodeString(line)}));
    }
    return call.caller.madeUp(new Field[] {new Field("QUERY PLAN", Oid.TEXT)}, rows);
  }
}
