package io.dpsub.workbench.trial;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A step that reads a table, or one of its partitions. */
public record TableScan(RealTable table, PlanStep step, VerbosePlan plan) {
  /** Steps above the scan of a partition call it by its parent's name. */
  public Set<String> aliases() {
    String alias = step.text("Alias");
    return table.tree().size() == 1
        ? Set.of(alias)
        : Set.copyOf(List.of(alias, alias.replaceFirst("_\\d+$", "")));
  }

  /** Its conjuncts that need nothing but the table's row. */
  public List<PlanExpression> ownConditions() {
    return step.conditions().stream().filter(condition -> condition.readsOnly(aliases())).toList();
  }

  /** The part of the rows that it reads only to throw them away; all if it did not run. */
  public double wastedShare() {
    double removed =
        step.number("Actual Loops")
            * (step.number("Rows Removed by Filter")
                + step.number("Rows Removed by Index Recheck"));
    return step.number("Actual Loops") == 0 ? 1 : removed / Math.max(1, removed + step.rows());
  }

  /** The table's columns that an expression names. */
  public Stream<String> columnsIn(PlanExpression expression) {
    return expression.names(aliases()).filter(name -> table.column(name).isPresent());
  }

  /** The columns that the plan searches, joins, sorts or groups by. */
  public Stream<String> searchedColumns() {
    return plan.steps().stream()
        .flatMap(
            each ->
                Stream.concat(
                    each.conditions().stream(),
                    each.expressions("Sort Key", "Group Key", "Order By")))
        .flatMap(this::columnsIn);
  }

  /** Those, and the ones that it passes on. A scan's own list may have all, needed or not. */
  public Stream<String> neededColumns() {
    return Stream.concat(
            searchedColumns(),
            plan.steps().stream()
                .filter(each -> each != step || each == plan.root())
                .flatMap(each -> each.expressions("Output"))
                .flatMap(this::columnsIn))
        .distinct();
  }
}
