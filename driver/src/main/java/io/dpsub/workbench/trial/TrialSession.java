package io.dpsub.workbench.trial;

import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.TemporarySession;
import io.dpsub.workbench.Workbench;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Plans and times variants in the session that owns the copies. */
public final class TrialSession extends TemporarySession {
  private static final int MOST_RUNS = 5;

  /** A run is not repeated once the runs have taken this long together. */
  private static final double ENOUGH_MS = 150;

  public TrialSession(Workbench bench, Allowance budget) throws SQLException {
    super(bench, budget);
  }

  /**
   * Plans a query without running it.
   *
   * @param hidden temporary indexes that it must do without
   */
  public VerbosePlan plan(Variant variant, List<String> hidden) throws SQLException {
    return explain(variant, hidden, "SUMMARY", Double.POSITIVE_INFINITY)
        .orElseThrow(() -> new SQLException("planning did not finish in time"));
  }

  /** Runs a query once, with a clock on each step. Nothing if it passes the cap. */
  public Optional<VerbosePlan> profile(Variant variant, double capMs) throws SQLException {
    return explain(variant, List.of(), "ANALYZE", capMs);
  }

  /** The least of a few runs in milliseconds; infinite if it passes the cap. No row is sent. */
  public double time(Variant variant, List<String> hidden, double capMs) throws SQLException {
    double least = Double.POSITIVE_INFINITY;
    double spent = 0;
    for (int run = 0; run < MOST_RUNS && spent < ENOUGH_MS; run++) {
      double ms =
          explain(variant, hidden, "ANALYZE, TIMING OFF", capMs)
              .map(VerbosePlan::ms)
              .orElse(Double.POSITIVE_INFINITY);
      least = Math.min(least, ms);
      spent += Double.isFinite(ms) ? ms : Math.max(capMs, ENOUGH_MS / 2);
    }
    return least;
  }

  /** Runs statements that hold expressions from these readers' plans, and so need their names. */
  public void changeFor(List<TimedVariant> readers, String... statements) throws SQLException {
    change(
        readers.stream()
            .flatMap(reader -> Stream.ofNullable(reader.variant().query().searchPath()))
            .filter(path -> !path.isBlank())
            .distinct()
            .toList(),
        statements);
  }

  private Optional<VerbosePlan> explain(
      Variant variant, List<String> hidden, String options, double capMs) throws SQLException {
    return explain(variant.query(), variant.settings(), hidden, options, capMs)
        .map(VerbosePlan::parse);
  }
}
