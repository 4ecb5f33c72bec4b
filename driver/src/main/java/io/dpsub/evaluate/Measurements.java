package io.dpsub.evaluate;

import io.dpsub.evaluate.answer.Comparison;
import io.dpsub.rewrite.Recipe;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * What the evaluator's decisions can ask of the server, for one job. An exception ends the job: it
 * was cancelled, or lost its connection or a wait for a lock.
 */
interface Measurements {
  /** Makes sure that a short deadline is not spent on loading catalog rows. */
  void warmUp(Recipe recipe, long deadlineNanos) throws SQLException;

  /** Whether warming up plans each recipe anyway, so that a look at its plan is free. */
  default boolean plansInWarmUp() {
    return false;
  }

  /** Plans a recipe, and tells the job's {@link SeenPlans}. False if that alone took too long. */
  boolean plan(Recipe recipe, long deadlineNanos) throws SQLException;

  /** Runs a recipe without its rows being sent, and tells the job's {@link SeenPlans}. */
  Tried screen(Recipe recipe, long deadlineNanos) throws SQLException;

  /** Whether the original is still running after this time, and a little more for noise. */
  default boolean originalOutlasts(long nanos) throws SQLException {
    return screen(Recipe.NATIVE, nanos + PairedTimes.ONE_PAIR_GAP).result() == Tried.Result.OVERRAN;
  }

  /** Why a recipe's form is not what the original or the recipe means, or null. It reads no row. */
  @Nullable String objection(Recipe recipe) throws SQLException;

  /** Whether a recipe's answer holds anything that empty tables would not give. */
  boolean answersFromRows(Recipe recipe, long deadlineNanos) throws SQLException;

  /** Readies a recipe for being run as the application would run it. */
  Runs open(Recipe recipe, long expectedNanos) throws SQLException;

  /** The runs of one recipe. The first that finishes leaves its answer. */
  interface Runs extends AutoCloseable {
    Tried run(long deadlineNanos) throws SQLException;

    Findings.MeasuredForm form();

    /** The deadline is for asking the server which rows are tied, which is seldom needed. */
    Comparison compareWith(Runs expected, long deadlineNanos) throws SQLException;

    @Override
    void close();
  }
}
