package io.dpsub.advisor.store;

/**
 * The time that may still be spent on measuring one size class of a statement.
 *
 * @param runs how often it has run, which decides how much a further run earns
 * @param dearestNanos the time of the slowest of them
 */
public record StoredCredit(long nanos, long runs, long dearestNanos) {
  /** Format 2 had one credit for all size classes. The first of them to run takes it. */
  public static final long ANY_CLASS = Long.MIN_VALUE;
}
