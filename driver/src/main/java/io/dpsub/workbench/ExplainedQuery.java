package io.dpsub.workbench;

import io.dpsub.advisor.Current;
import io.dpsub.evaluate.explain.Observation;
import io.dpsub.evaluate.explain.Observation.Count;
import io.dpsub.evaluate.explain.ServerPlan;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.optimizer.Reading;
import io.dpsub.optimizer.explain.BlockTrees;
import io.dpsub.optimizer.explain.Explanation;
import io.dpsub.optimizer.explain.TreeNode;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One query's explanation, as it is printed and as JSON.
 *
 * @param summary the lines that EXPLAIN DPSUB starts with
 * @param reason null if it is rewritten
 */
public record ExplainedQuery(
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
  public record Joins(BlockTrees trees, Map<Long, Count> actual) {
    String remark(TreeNode node) {
      Count count = actual.get(node.relations());
      return count == null
          ? ""
          : String.format(
              Locale.ROOT, count.whole() ? ", actual=%.0f" : ", read=%.0f", count.rows());
    }
  }

  /**
   * Nothing if the rewrite was to be run, and raised an error or passed the cap.
   *
   * @param keepsValues whether the SQL to keep has the values in place of markers
   */
  public static Optional<ExplainedQuery> of(
      Workbench bench, WorkloadQuery query, boolean analyze, Duration cap, boolean keepsValues)
      throws SQLException {
    StatementText text = query.text();
    Current now = bench.current(query);
    Reading reading = bench.read(text);
    Explanation explanation = Explanation.of(reading, now.form(), bench.inputs(query));
    bench.validate(query, cap);
    Form form = explanation.form();
    ServerPlan actual = null;
    if (analyze && form != null) {
      if (!(bench.explain(query, text, form, true, cap) instanceof ServerPlan plan)) {
        return Optional.empty();
      }
      actual = plan;
    }
    String script =
        form != null && reading instanceof Optimizable statement
            ? KeptSql.script(statement, form.recipe(), query.values(), keepsValues)
            : "";
    return Optional.of(of(query.name(), explanation, now.description(), script, actual));
  }

  private static ExplainedQuery of(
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

  public List<DrawnJoins> drawn() {
    return blocks.stream()
        .map(joins -> DrawnJoins.of(joins.trees(), joins.trees().chosen().lines(joins::remark)))
        .toList();
  }
}
