package io.dpsub.plan.cost;

/** The time of the executor's steps in microseconds, on data that is in memory. */
final class StepTimes {
  static final double SCAN_ROW = 0.06;
  static final double SCAN_PAGE = 0.5;
  static final double FILTER = 0.025;
  static final double INDEX_SEARCH = 2;
  static final double INDEX_ROW = 0.3;
  static final double HASH_BUILD = 0.2;
  static final double HASH_PROBE = 0.1;
  static final double COMPARE = 0.08;
  static final double EMIT = 0.1;
  static final double AGGREGATE = 0.04;
  static final double SORT_COMPARE = 0.025;

  private StepTimes() {}
}
