package io.dpsub.cli.ab;

import io.dpsub.cli.report.Speedup;
import io.dpsub.workbench.ab.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/** The measured runs of one side of one query. */
final class RunTimes {
  /** A median's standard error is this much larger than a mean's. */
  private static final double MEDIAN_ERROR = Math.sqrt(Math.PI / 2);

  private final List<Run> runs = new ArrayList<>();

  void add(Run run) {
    runs.add(run);
  }

  int size() {
    return runs.size();
  }

  int rewritten() {
    return (int) runs.stream().filter(Run::rewritten).count();
  }

  boolean mostlyRewritten() {
    return 2 * rewritten() >= size();
  }

  /** Whether the median is only a lower bound. */
  boolean capped() {
    return !runs.isEmpty() && 2 * runs.stream().filter(Run::capped).count() >= runs.size();
  }

  double median() {
    return StatUtils.percentile(millis(), 50);
  }

  double total() {
    return StatUtils.sum(millis());
  }

  /** The runs after the first few. */
  RunTimes after(int count) {
    RunTimes later = new RunTimes();
    later.runs.addAll(runs.subList(count, runs.size()));
    return later;
  }

  boolean slowerThan(RunTimes baseline) {
    return median() > 1.2 * baseline.median() + 2;
  }

  /** By a fifth, and in a way that chance does not explain. */
  boolean fasterThan(RunTimes baseline) {
    Speedup speedup = speedupOver(baseline);
    return speedup.ratio() > 1.2
        && ((speedup.low() != null && speedup.low() > 1)
            || 2 * StatUtils.max(millis()) < StatUtils.min(baseline.millis()));
  }

  /** The interval is Banerjee's, since Welch's is too narrow when one side has only two runs. */
  Speedup speedupOver(RunTimes baseline) {
    double ratio = baseline.median() / median();
    if (size() < 2 || baseline.size() < 2 || capped() || baseline.capped()) {
      return new Speedup(ratio, null, null);
    }
    double factor = Math.exp(Math.hypot(margin(), baseline.margin()));
    return new Speedup(ratio, ratio / factor, ratio * factor);
  }

  /** Half the width of a 95% interval for the logarithm of the median. */
  private double margin() {
    double variance = StatUtils.variance(Arrays.stream(millis()).map(Math::log).toArray());
    double quantile = new TDistribution(size() - 1).inverseCumulativeProbability(0.975);
    return quantile * MEDIAN_ERROR * Math.sqrt(variance / size());
  }

  private double[] millis() {
    return runs.stream().mapToDouble(Run::millis).toArray();
  }
}
