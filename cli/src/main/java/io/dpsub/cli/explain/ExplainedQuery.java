package io.dpsub.cli.explain;

import io.dpsub.advisor.Explanation;
import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.TextTable;
import io.dpsub.cli.explain.Observation.Count;
import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.optimizer.explain.TreeNode;
import io.dpsub.sql.Analysis;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One query's explanation, as it is printed and as JSON.
 *
 * @param summary the lines that EXPLAIN DPSUB starts with
 * @param reason null if it is rewritten
 */
record ExplainedQuery(
    String name,
    List<String> summary,
    @Nullable Reason reason,
    List<String> needAnalyze,
    List<Joins> blocks,
    @Nullable String sql,
    @Nullable Double planningMillis,
    @Nullable Double executionMillis) {

  /** The trees of one block, and the rows that were counted for its sets of relations. */
  record Joins(Explanation.Trees trees, Map<Long, Count> actual) {
    String remark(TreeNode node) {
      Count count = actual.get(node.relations());
      return count == null
          ? ""
          : String.format(
              Locale.ROOT, count.whole() ? ", actual=%.0f" : ", read=%.0f", count.rows());
    }
  }

  static ExplainedQuery of(String name, Explanation explanation, @Nullable ServerPlan actual) {
    PinnedOrder order = explanation.order();
    List<Joins> blocks = new ArrayList<>();
    for (Explanation.Trees trees : explanation.blocks()) {
      Map<Long, Count> counts =
          actual == null || order == null
              ? Map.of()
              : new Observation(actual, order.blocks().get(trees.block()), order.blocks()).counts();
      blocks.add(new Joins(trees, counts));
    }
    Analysis.Unchanged unchanged = explanation.unchanged();
    RewrittenSql sql = explanation.sql();
    return new ExplainedQuery(
        name,
        explanation.summary(),
        unchanged == null ? null : unchanged.reason(),
        explanation.unanalyzed(),
        blocks,
        sql == null ? null : sql.text(),
        actual == null ? null : actual.planningMillis(),
        actual == null ? null : actual.executionMillis());
  }

  void print(PrintWriter out) {
    summary.forEach(line -> out.println(TextTable.printable(line)));
    for (Joins joins : blocks) {
      Explanation.Trees trees = joins.trees();
      String of = blocks.size() > 1 ? "Block " + trees.block() + " as written" : "As written";
      TextTable table = new TextTable(of, "", "Chosen (" + trees.algorithm() + ")");
      List<String> written = trees.written().lines();
      List<String> chosen = trees.chosen().lines(joins::remark);
      for (int i = 0; i < written.size(); i++) {
        table.row(written.get(i), "", chosen.get(i));
      }
      out.println();
      table.print(out);
      out.println();
      out.println(
          trees.rules().isEmpty()
              ? "Conflict rules: none, since all joins are inner"
              : "Conflict rules:");
      trees.rules().forEach(rule -> out.println("  " + TextTable.printable(rule)));
    }
    if (sql != null) {
      out.println();
      out.println("SQL sent:");
      sql.lines().forEach(line -> out.println("  " + TextTable.printable(line)));
    }
    if (planningMillis != null && executionMillis != null) {
      out.println();
      out.printf(
          "The server planned it in %s and ran it in %s.%n",
          Durations.format(planningMillis), Durations.format(executionMillis));
    }
  }
}
