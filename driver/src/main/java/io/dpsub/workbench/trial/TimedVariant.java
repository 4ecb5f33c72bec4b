package io.dpsub.workbench.trial;

import java.sql.SQLException;
import java.util.List;

/**
 * A variant as it ran on the real tables.
 *
 * @param ms the cap, if it did not finish; its plan then has only estimates
 */
public record TimedVariant(
    Variant variant, VerbosePlan plan, List<TableScan> scans, double ms, boolean finished) {
  /** Past this, a second run would tell little that the first did not. */
  private static final double LONG_MS = 2000;

  public static TimedVariant measure(
      Variant variant, TrialSession session, RealTables tables, double capMs) throws SQLException {
    long start = System.nanoTime();
    VerbosePlan ran = session.profile(variant, capMs).orElse(null);
    if (ran == null) {
      // Some of that may have been a wait for the right to measure.
      double ms = Math.min(capMs, (System.nanoTime() - start) / 1e6);
      VerbosePlan plan = session.plan(variant, List.of());
      return new TimedVariant(variant, plan, tables.scans(plan), ms, false);
    }
    // Clocks on the steps slow a run down, and so does a cold cache.
    double ms =
        ran.ms() > Math.max(LONG_MS, capMs / 2)
            ? ran.ms()
            : Math.min(ran.ms(), session.time(variant, List.of(), capMs));
    return new TimedVariant(variant, ran, tables.scans(ran), ms, true);
  }

  public List<TableScan> scansOf(RealTable table) {
    return scans.stream().filter(scan -> scan.table().name().equals(table.name())).toList();
  }

  public double msIn(TableScan scan) {
    return ms * plan.share(scan.step());
  }
}
