package io.dpsub.monitor;

import java.util.Map;

/** Registered as {@code io.dpsub:type=Driver}. Counts run from when the driver was loaded. */
public interface DpsubMXBean {
  /** Executions that the driver looked at: the rewritten ones and those left alone. */
  long getSeen();

  /** Executions for which a rewrite was sent. */
  long getRewritten();

  /** Those of them that join other sets of tables than the statement as written does. */
  long getReordered();

  /** Executions that were sent as written. */
  long getLeftAlone();

  /** The same by reason, without the reasons that never applied. */
  Map<String, Long> getLeftAloneByReason();

  /** Plans that were tried under a deadline, on the side connection. */
  long getTrials();

  /** Executions whose rows came from a rewrite. */
  long getAnsweredByRewrite();

  /** Those of them that read a projection. */
  long getAnsweredByProjection();

  /** Projections that were stale when a statement on their table was last read. */
  long getStaleProjections();

  /** Trials that passed their deadline. */
  long getTrialsOverrun();

  /** Rewrites that raised an error or failed their row check, after which the original ran. */
  long getFallbacks();

  /** Time spent reading statements and choosing orders, background work included. */
  double getPlanningMillis();

  /** Measured native time less the time that winners took. It can be negative. */
  double getTimeSavedMillis();

  /** Time for which measuring kept the server busy. */
  double getSideConnectionMillis();

  /** Why the latest measurement could not be made or finished; empty if it could. */
  String getSideConnectionObstacle();

  /** Measurements that could not be made or finished, by reason. */
  Map<String, Long> getNotMeasuredByReason();

  /** Runs of the original that were cancelled for a faster plan. */
  long getRescues();

  /** Runs of a winner that passed their deadline, after which the original ran. */
  long getGuardsPassed();

  /** Plans that gave another answer on the side connection, and were barred. */
  long getDifferingAnswers();

  /** Plans whose SQL had syntax that the second parser lacks, and passed without its opinion. */
  long getPlansNotReadBack();

  /** Whether statements may be rewritten. */
  boolean isEnabled();

  /**
   * False sends every later execution as written, whatever its mode or comment says, and stops
   * measuring.
   */
  void setEnabled(boolean enabled);
}
