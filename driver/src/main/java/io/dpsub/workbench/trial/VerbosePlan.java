package io.dpsub.workbench.trial;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.dpsub.evaluate.explain.Explained;
import io.dpsub.evaluate.explain.PlanProfile;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A plan with its conditions.
 *
 * @param steps the root first
 * @param ms of planning and, if it ran, of running
 */
public record VerbosePlan(
    List<PlanStep> steps, double ms, double planningMs, double compilingMs, String json) {
  static VerbosePlan parse(String json) {
    JsonObject all = JsonParser.parseString(json).getAsJsonArray().get(0).getAsJsonObject();
    double planning = all.get("Planning Time").getAsDouble();
    JsonObject jit = all.has("JIT") ? all.getAsJsonObject("JIT").getAsJsonObject("Timing") : null;
    return new VerbosePlan(
        new PlanStep(all.getAsJsonObject("Plan"), null).steps().toList(),
        planning + (all.has("Execution Time") ? all.get("Execution Time").getAsDouble() : 0),
        planning,
        jit == null ? 0 : jit.get("Total").getAsDouble(),
        json);
  }

  public PlanStep root() {
    return steps.get(0);
  }

  /** The part of the whole that a step and its inputs take. */
  public double share(PlanStep step) {
    return Math.min(1, step.weight() / Math.max(1e-6, root().weight()));
  }

  public Set<String> indexNames() {
    return steps.stream().map(step -> step.text("Index Name")).collect(Collectors.toSet());
  }

  /** Where most of a run's time goes, in words that hold no value. */
  public String dearestStep() {
    if (Math.max(planningMs, compilingMs) > ms / 2) {
      return planningMs > compilingMs ? "planning" : "JIT compilation";
    }
    // A Gather only waits for its workers.
    PlanStep dearest =
        Collections.max(
            steps,
            Comparator.comparingDouble(
                step -> step.type().startsWith("Gather") ? 0 : step.ownWeight()));
    return PlanProfile.describe(new Explained.Verbose(json).plan(), steps.indexOf(dearest));
  }
}
