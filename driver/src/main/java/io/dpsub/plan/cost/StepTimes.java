package io.dpsub.plan.cost;

/** The time of the executor's steps in microseconds, on data that is in memory. */
public final class StepTimes {
  public static final double SCAN_ROW = 0.06;
  public static final double SCAN_PAGE = 0.5;
  public static final double FILTER = 0.025;
  public static final double INDEX_SEARCH = 2;
  public static final double INDEX_ROW = 0.3;
  public static final double HASH_BUILD = 0.2;
  public static final double HASH_PROBE = 0.1;
  public static final double COMPARE = 0.08;
  public static final double EMIT = 0.1;
  public static final double AGGREGATE = 0.04;
  public static final double SORT_COMPARE = 0.025;

  /** Opening, reading and closing a cursor on another server close by. */
  public static final double NETWORK_REQUEST = 500;

  /** Printing, sending and parsing a row, and its share of the round trip for each 100. */
  public static final double NETWORK_ROW = 2;

  private StepTimes() {}
}
