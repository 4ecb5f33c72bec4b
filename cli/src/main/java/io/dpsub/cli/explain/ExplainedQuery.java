package io.dpsub.cli.explain;

import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.TextTable;
import io.dpsub.cli.keep.KeepOptions;
import io.dpsub.evaluate.explain.Observation;
import io.dpsub.evaluate.explain.Observation.Count;
import io.dpsub.evaluate.explain.ServerPlan;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.optimizer.Reading;
import io.dpsub.optimizer.explain.BlockTrees;
import io.dpsub.optimizer.explain.Explanation;
import io.dpsub.optimizer.explain.TreeNode;
import io.dpsub.sql.text.Reason;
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
    List<String> rules,
    Map<String, String> settings,
    List<String> needAnalyze,
    List<Joins> blocks,
    @Nullable String sql,
    String sqlToKeep,
    @Nullable Double planningMillis,
    @Nullable Double executionMillis) {

  /** The trees of one block, and the rows that were counted for its sets of relations. */
  record Joins(BlockTrees trees, Map<Long, Count> actual) {
    String remark(TreeNode node) {
      Count count = actual.get(node.relations());
      return count == null
          ? ""
          : String.format(
              Locale.ROOT, count.whole() ? ", actual=%.0f" : ", read=%.0f", count.rows());
    }
  }

  static ExplainedQuery of(
      String name,
      Explanation explanation,
      String runsNow,
      String sqlToKeep,
      @Nullable ServerPlan actual) {
    Form form = explanation.form();
    PinnedOrder order = form == null ? null : form.order();
    List<Joins> blocks = new ArrayList<>();
    for (BlockTrees trees : explanation.blocks()) {
      Map<Long, Count> counts =
          actual == null || order == null
              ? Map.of()
              : new Observation(actual, order.blocks().get(trees.block()), order.blocks()).counts();
      blocks.add(new Joins(trees, counts));
    }
    Reading.Refused unchanged = explanation.unchanged();
    return new ExplainedQuery(
        name,
        explanation.summary(runsNow),
        unchanged == null ? null : unchanged.reason(),
        explanation.rules(),
        explanation.settings(),
        explanation.unanalyzed(),
        blocks,
        form == null ? null : form.sql().text(),
        sqlToKeep,
        actual == null ? null : actual.planningNanos() / 1e6,
        actual == null ? null : actual.executionNanos() / 1e6);
  }

  void print(PrintWriter out) {
    summary.forEach(line -> out.println(TextTable.printable(line)));
    for (Joins joins : blocks) {
      BlockTrees trees = joins.trees();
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
    KeepOptions.print("SQL to keep", sqlToKeep, out);
  }
}
