package io.dpsub.cli.advise.index;

import io.dpsub.cli.console.Durations;
import io.dpsub.workbench.trial.PlanExpression;
import io.dpsub.workbench.trial.RealTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What one more index costs a table's writers, going by the server's counts. A copy cannot show it,
 * since it writes no WAL.
 *
 * @param calls of the workload's statements that read the table; 0 if nobody counted them
 */
record WriteCost(RealTable table, double calls) {
  private static final double MS_PER_ENTRY = 0.005;
  private static final double ENTRIES_IN_GIN = 10;

  /**
   * The writes that go with the workload's share of the table's scans. Rows that are still there
   * are left out, or the table's first load would count against every index.
   */
  double msOverWorkload(IndexDefinition index) {
    RealTable.Activity activity = table.activity();
    double writes =
        Math.max(0, activity.inserts() - table.rows()) + activity.updates() - activity.hotUpdates();
    return msPerWrite(index) * writes * Math.min(1, calls / Math.max(1, activity.scans()));
  }

  List<String> notes(IndexDefinition index) {
    RealTable.Activity activity = table.activity();
    double writes = activity.inserts() + activity.updates() - activity.hotUpdates();
    List<String> notes = new ArrayList<>();
    notes.add(
        String.format(
            Locale.ROOT,
            "Writes: about %.0f µs more for each row, which makes %s for the %,.0f that the server has counted.",
            1000 * msPerWrite(index),
            Durations.format(writes * msPerWrite(index)),
            writes));
    List<String> unindexed = new ArrayList<>(index.columns(table));
    table
        .indexes()
        .forEach(
            existing ->
                PlanExpression.of(existing.definition())
                    .names(Set.of())
                    .forEach(unindexed::remove));
    if (activity.hotUpdates() > 0 && !unindexed.isEmpty()) {
      notes.add(
          String.format(
              Locale.ROOT,
              "It ends HOT updates that change %s: they would write to every index. %.0f%% of the table's updates are HOT.",
              String.join(" or ", unindexed),
              100 * activity.hotUpdates() / activity.updates()));
    }
    index.keys().stream()
        .flatMap(key -> PlanExpression.of(key).names(Set.of()))
        .flatMap(name -> table.column(name).stream())
        .filter(column -> column.unbounded() && !index.gin())
        .forEach(
            column ->
                notes.add(
                    "It rejects a row whose key takes over 2,700 bytes compressed, which the type of "
                        + column.name()
                        + " allows."));
    return notes;
  }

  private static double msPerWrite(IndexDefinition index) {
    return MS_PER_ENTRY * (index.gin() ? ENTRIES_IN_GIN : 1);
  }
}
