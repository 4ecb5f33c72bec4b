package io.dpsub.cli.report;

import org.apache.commons.math3.stat.StatUtils;

/**
 * The runs that mode auto was given before it was measured, in milliseconds.
 *
 * @param nativeTotalMs what as many native runs take, going by native's measured time
 * @param worstMs the call that came nearest to, or went furthest over, the {@link #bound}
 * @param worstUsualMs native's time for such a call
 */
public record Learning(
    int runs, double totalMs, double nativeTotalMs, double worstMs, double worstUsualMs) {

  /** From the time of each call, and native's time for the same call. */
  public static Learning of(double[] millis, double[] usual) {
    int worst = 0;
    for (int i = 1; i < millis.length; i++) {
      worst = millis[i] / bound(usual[i]) > millis[worst] / bound(usual[worst]) ? i : worst;
    }
    return new Learning(
        millis.length, StatUtils.sum(millis), StatUtils.sum(usual), millis[worst], usual[worst]);
  }

  /** What no call should exceed, however busy the evaluator keeps the server. */
  public static double bound(double usualMs) {
    return 2.2 * usualMs + 5;
  }

  double shareOfBound() {
    return worstMs / bound(worstUsualMs);
  }
}
