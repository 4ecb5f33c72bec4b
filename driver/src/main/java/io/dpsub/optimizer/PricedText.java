package io.dpsub.optimizer;

import io.dpsub.plan.planner.Plan;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import java.util.Map;

/** A text with the best plan that the estimates find for it. */
record PricedText(Stage stage, Plan plan) {
  /** What real runs showed holds only for the blocks as written. */
  static PricedText of(Stage stage, PlanInputs inputs) {
    return new PricedText(stage, stage.planner(inputs.withObserved(Map.of())).best());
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
