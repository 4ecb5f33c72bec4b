package io.dpsub.jdbc;

import io.dpsub.advisor.Explanation;
import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.monitor.Faults;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.Pin;
import io.dpsub.sql.Analysis;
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
import java.util.Objects;
import org.postgresql.core.Field;
import org.postgresql.core.Oid;
import org.postgresql.core.Tuple;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/** Answers {@code EXPLAIN DPSUB}. */
record ExplainDpsub(DpsubStatement caller, JoinRunner runner) {

  /** The option keeps a following ANALYZE from running the statement. */
  static String serverText(String query) throws SQLException {
    if (Script.statements(query).size() > 1) {
      throw new PSQLException(
          "EXPLAIN DPSUB takes one statement, with nothing after it", PSQLState.SYNTAX_ERROR);
    }
    return "EXPLAIN (COSTS) " + query;
  }

  ResultSet explain(StatementText text, Parameters parameters) throws SQLException {
    // First, so that a role that may not run the query learns nothing about its tables.
    List<String> originalPlan = originalPlan(text);
    // Unlike closing its rows, this cannot complete the statement.
    caller.statement.getMoreResults();
    DpsubConnection connection = caller.connection;
    // A function may have changed the role unseen, and estimates are made from users' rows.
    connection.backend.tracker().askAgain();
    Situation situation = Situation.of(caller, text, parameters);
    if (situation instanceof Situation.Closed closed) {
      return unchanged(leftAlone(closed.reason()), originalPlan);
    }
    Situation.Open open = (Situation.Open) situation;
    Explanation explanation =
        Faults.orElse(
            leftAlone(Reason.INTERNAL_ERROR),
            () ->
                Objects.requireNonNull(connection.advisor())
                    .explain(open.execution(), connection.options));
    RewrittenSql sql = explanation.sql();
    if (sql == null) {
      return unchanged(explanation, originalPlan);
    }
    Pin pin = open.session().pin(connection.options.pin(), explanation.order());
    List<String> lines = new ArrayList<>(explanation.lines());
    lines.addAll(pinnedPlan(pin, sql, parameters));
    return result(lines);
  }

  private static Explanation leftAlone(Reason reason) {
    return Explanation.leftAlone(new Analysis.Unchanged(reason, ""));
  }

  private ResultSet unchanged(Explanation explanation, List<String> plan) throws SQLException {
    List<String> lines = new ArrayList<>(explanation.lines());
    lines.add("Server's plan:");
    lines.addAll(plan);
    return result(lines);
  }

  private List<String> originalPlan(StatementText text) throws SQLException {
    Statement statement = caller.statement;
    return lines(
        text.prepared()
            ? ((PreparedStatement) statement).executeQuery()
            : statement.executeQuery(serverText(text.explained())));
  }

  private List<String> pinnedPlan(Pin pin, RewrittenSql sql, Parameters parameters)
      throws SQLException {

    List<String> lines = new ArrayList<>();
    Outcome outcome = caller.attempts.explain(pin, sql, parameters);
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
    int limit = caller.getMaxRows();
    List<Tuple> rows = new ArrayList<>();
    for (String line : limit > 0 && limit < lines.size() ? lines.subList(0, limit) : lines) {
      rows.add(new Tuple(new byte[][] {caller.connection.driverConnection.encodeString(line)}));
    }
    return caller.madeUp(new Field[] {new Field("QUERY PLAN", Oid.TEXT)}, rows);
  }
}
