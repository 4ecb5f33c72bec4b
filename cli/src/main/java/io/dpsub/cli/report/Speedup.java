package io.dpsub.cli.report;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Native's median time over dpsub's, with a 95% confidence interval. A capped side makes the ratio
 * a bound, and leaves it without an interval.
 */
public record Speedup(double ratio, @Nullable Double low, @Nullable Double high) {
  public static String format(double ratio) {
    return String.format(
        Locale.ROOT, ratio < 9.995 ? "%.2fx" : ratio < 99.95 ? "%.1fx" : "%.0fx", ratio);
  }

  String interval() {
    return low == null || high == null ? "" : format(low) + " - " + format(high);
  }
}
