package io.dpsub.cli.advise.trial;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A plan with its conditions.
 *
 * @param steps the root first
 * @param ms of planning and, if it ran, of running
 */
public record VerbosePlan(List<PlanStep> steps, double ms, double planningMs, double compilingMs) {
  static VerbosePlan parse(String json) {
    JsonObject all = JsonParser.parseString(json).getAsJsonArray().get(0).getAsJsonObject();
    double planning = all.get("Planning Time").getAsDouble();
    JsonObject jit = all.has("JIT") ? all.getAsJsonObject("JIT").getAsJsonObject("Timing") : null;
    return new VerbosePlan(
        new PlanStep(all.getAsJsonObject("Plan"), null).steps().toList(),
        planning + (all.has("Execution Time") ? all.get("Execution Time").getAsDouble() : 0),
        planning,
        jit == null ? 0 : jit.get("Total").getAsDouble());
  }

  public PlanStep root() {
    return steps.get(0);
  }

  /** The part of the whole that a step and its inputs take. */
  public double share(PlanStep step) {
    return Math.min(1, step.weight() / Math.max(1e-6, root().weight()));
  }

  public boolean isParallel() {
    return steps.stream().anyMatch(step -> step.type().startsWith("Gather"));
  }

  public Set<String> indexNames() {
    return steps.stream().map(step -> step.text("Index Name")).collect(Collectors.toSet());
  }

  /** Where most of the time goes, in words that hold no value. */
  public String dearestStep() {
    PlanStep step = Collections.max(steps, Comparator.comparingDouble(PlanStep::ownWeight));
    boolean ran = ms > planningMs;
    if (ran && Math.max(planningMs, compilingMs) > ms / 2) {
      return (planningMs > compilingMs ? "Planning" : "JIT compilation")
          + " takes most of the time.";
    }
    double loops = step.number("Actual Loops");
    double removed =
        loops
            * (step.number("Rows Removed by Filter") + step.number("Rows Removed by Join Filter"));
    return String.format(
        Locale.ROOT,
        "%s%s takes %.0f%% of the %s. It gives %,.0f rows%s%s.",
        step.type(),
        step.relation() == null ? "" : " on " + step.relation(),
        Math.min(100, 100 * step.ownWeight() / Math.max(1e-6, root().weight())),
        ran ? "time" : "estimated cost",
        step.rows(),
        removed > 0 ? String.format(Locale.ROOT, " and throws away %,.0f", removed) : "",
        loops > 1 ? String.format(Locale.ROOT, ", in %,.0f loops", loops) : "");
  }
}
