package io.dpsub.evaluate.answer;

/**
 * How far apart two floating-point values may be. Adding n values in another order moves a sum by
 * up to n roundings: the bounds cover millions of doubles, and a million reals in the typical case.
 *
 * @param absolute for sums that cancel, whose error has nothing to do with their own size
 */
record Tolerance(double ofDouble, double ofReal, double absolute) {
  static final Tolerance NONE = new Tolerance(0, 0, 0);
  static final Tolerance LAST_DIGITS = new Tolerance(1e-9, 1e-4, 0);
  static final Tolerance NEAR_ZERO = new Tolerance(1e-9, 1e-4, 1e-6);

  boolean close(double a, double b, ResultColumn column) {
    return Double.compare(a, b) == 0
        || (Double.isFinite(a - b)
            && Math.abs(a - b) <= slack(Math.max(Math.abs(a), Math.abs(b)), column));
  }

  double slack(double value, ResultColumn column) {
    return Math.abs(value) * (column.single() ? ofReal : ofDouble) + absolute;
  }
}
