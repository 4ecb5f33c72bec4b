package io.dpsub.optimizer;

import io.dpsub.plan.planner.Plan;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import java.util.Map;

/**
 * A text with the best plan that the estimates find for it.
 *
 * @param opensWay whether it comes from a rule that opens the way for others, at all of its sites
 */
record PricedText(Stage stage, Plan plan, boolean opensWay) {
  PricedText(Stage stage, Plan plan) {
    this(stage, plan, false);
  }

  /** What real runs showed holds only for the blocks as written. */
  static PricedText of(Stage stage, PlanInputs inputs, boolean opensWay) {
    return new PricedText(stage, stage.planner(inputs.withObserved(Map.of())).best(), opensWay);
  }

  double cost() {
    return plan.cost();
  }

  /** With its orders, unless the server is better left to choose. */
  Recipe bestRecipe() {
    return stage.hasOrderToChoose() && !plan.freezesWorseShape()
        ? stage.recipe(plan)
        : stage.recipe();
  }
}
