package io.dpsub.workbench;

import io.dpsub.config.Mode;
import io.dpsub.evaluate.explain.ServerPlan;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Reading;
import io.dpsub.optimizer.explain.Explanation;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.StatementText;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a report says of the recipe that has answered a query. */
public final class PlanThatRan {
  private final Workbench bench;
  private final WorkloadQuery query;
  private final StatementText text;
  private final Recipe recipe;
  private final Reading reading;
  private final @Nullable Form form;
  private final Explanation explanation;

  public PlanThatRan(Workbench bench, WorkloadQuery query, boolean prepared, Recipe recipe) {
    this.bench = bench;
    this.query = query;
    this.recipe = recipe;
    text = query.text(prepared);
    reading = bench.read(text);
    form =
        reading instanceof Optimizable statement && !recipe.isNative()
            ? statement.apply(recipe, query.values(), 0).orElse(null)
            : null;
    explanation = Explanation.of(reading, form, bench.inputs(query));
  }

  public boolean isRewrite() {
    return form != null;
  }

  /** The server's time to plan it, or else the original. Null if that alone passes the cap. */
  public @Nullable Double planningMillis(boolean rewritten, Duration cap) throws SQLException {
    return bench.explain(query, text, rewritten ? form : null, false, cap)
            instanceof ServerPlan plan
        ? Double.valueOf(plan.planningNanos() / 1e6)
        : null;
  }

  /** Why the driver does not rewrite the query in this mode; empty if it may. */
  public String whyLeftAlone(Mode mode) {
    Reading.Refused refused =
        mode == Mode.ALWAYS || !(reading instanceof Optimizable statement)
            ? explanation.unchanged()
            : statement.obstacle(0);
    return refused == null ? "" : refused.message();
  }

  public String description() {
    return form == null ? "" : Explanation.describe(form);
  }

  public String repair() {
    return form == null ? "" : KeptSql.repair(form);
  }

  public String sqlToKeep() {
    return reading instanceof Optimizable statement
        ? KeptSql.script(statement, recipe, query.values(), false)
        : "";
  }

  public List<DrawnJoins> joins() {
    return explanation.blocks().stream()
        .map(trees -> DrawnJoins.of(trees, trees.chosen().lines()))
        .toList();
  }
}
