package io.dpsub.workbench.trial;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.dpsub.stats.RelationName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One node of a verbose plan. */
public final class PlanStep {
  private final JsonObject json;
  private final @Nullable PlanStep parent;
  private final List<PlanStep> children = new ArrayList<>();

  /** How many processes share its loops. */
  private final double processes;

  PlanStep(JsonObject json, @Nullable PlanStep parent) {
    this.json = json;
    this.parent = parent;
    processes = parent == null ? 1 : parent.processes + parent.number("Workers Launched");
    values("Plans").forEach(child -> children.add(new PlanStep(child.getAsJsonObject(), this)));
  }

  /** Empty if it has no such field. */
  public String text(String field) {
    return json.has(field) ? json.get(field).getAsString() : "";
  }

  public double number(String field) {
    return json.has(field) ? json.get(field).getAsDouble() : 0;
  }

  public String type() {
    return text("Node Type");
  }

  /** The table that it scans, if any. */
  public @Nullable RelationName relation() {
    return json.has("Relation Name")
        ? new RelationName(text("Schema"), text("Relation Name"))
        : null;
  }

  public Stream<PlanExpression> expressions(String... fields) {
    return Stream.of(fields)
        .flatMap(this::values)
        .map(value -> PlanExpression.of(value.getAsString()));
  }

  /** The conjuncts that its rows must meet. */
  public List<PlanExpression> conditions() {
    return expressions(
            "Index Cond", "Recheck Cond", "Filter", "Hash Cond", "Merge Cond", "Join Filter")
        .flatMap(condition -> condition.terms("AND").stream())
        .toList();
  }

  /** The rows that it gave, over all its loops. */
  public double rows() {
    return json.has("Actual Rows")
        ? number("Actual Rows") * number("Actual Loops")
        : number("Plan Rows");
  }

  /** The nearest first. */
  public Stream<PlanStep> ancestors() {
    return parent == null ? Stream.empty() : Stream.concat(Stream.of(parent), parent.ancestors());
  }

  /** Itself and all below it. */
  Stream<PlanStep> steps() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(PlanStep::steps));
  }

  /** Its time with that of its inputs; in a plan that did not run, its cost. */
  double weight() {
    return json.has("Actual Total Time")
        ? number("Actual Total Time") * number("Actual Loops") / processes
        : number("Total Cost");
  }

  /**
   * Without its inputs. A CTE or a subquery that runs once may be in that of any step beside it.
   */
  double ownWeight() {
    double own =
        weight()
            - children.stream()
                .filter(child -> !child.runsOnce())
                .mapToDouble(PlanStep::weight)
                .sum();
    List<PlanStep> line = Stream.concat(Stream.of(this), ancestors()).toList();
    for (PlanStep once : line.stream().flatMap(step -> step.children.stream()).toList()) {
      if (once.runsOnce() && !line.contains(once) && once.weight() <= own) {
        own -= once.weight();
      }
    }
    return own;
  }

  private boolean runsOnce() {
    return text("Parent Relationship").equals("InitPlan");
  }

  private Stream<JsonElement> values(String field) {
    return Stream.ofNullable(json.get(field))
        .flatMap(
            value ->
                value.isJsonArray() ? value.getAsJsonArray().asList().stream() : Stream.of(value));
  }
}
