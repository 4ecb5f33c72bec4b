package io.dpsub.advisor.store;

import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Standing;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known about one use of a statement. A time of 0 is unknown.
 *
 * @param winner the recipe that runs, which may be the native one
 * @param nativeNanos the original's usual time
 * @param nativeFinished false if the original was given up, so that its time is a lower bound
 * @param compared whether the winner gave the original's answer, and one that was not empty
 * @param rows the answer's, or {@link #UNKNOWN_SIZE}
 * @param formShape {@link io.dpsub.optimizer.Form#shape} of the form that was measured, or empty
 * @param tried the recipes that did not win, the oldest first
 * @param measuredIn the format of the version that last measured the winner
 */
public record StoredVerdict(
    Use use,
    VerdictOrigin origin,
    Recipe winner,
    long winnerNanos,
    long nativeNanos,
    long slowestNativeNanos,
    boolean nativeFinished,
    boolean compared,
    long rows,
    String formShape,
    List<TriedRecipe> tried,
    int measuredIn) {

  public static final long UNKNOWN_SIZE = -1;

  private static final int MOST_TRIED = 128;

  public StoredVerdict {
    slowestNativeNanos = Math.max(slowestNativeNanos, nativeNanos);
    tried = List.copyOf(tried.subList(Math.max(0, tried.size() - MOST_TRIED), tried.size()));
  }

  /** What the evaluator found. */
  public static StoredVerdict of(
      Use use,
      VerdictOrigin origin,
      Standing standing,
      long slowestNativeNanos,
      long rows,
      String formShape,
      List<TriedRecipe> tried) {
    return new StoredVerdict(
        use,
        origin,
        standing.winner(),
        standing.winnerNanos(),
        standing.originalNanos(),
        slowestNativeNanos,
        standing.originalFinished(),
        standing.compared(),
        rows,
        formShape,
        tried,
        PlanFormat.NUMBER);
  }

  /** Whether it is from format 1, which knew neither merge joins nor caps. */
  public boolean imported() {
    return measuredIn == Format1.NUMBER;
  }

  /** Whether its recipe may mean another plan today than the one that was measured. */
  public boolean isFromEarlierVersion() {
    return measuredIn < PlanFormat.NUMBER;
  }

  /** What was seen of the winner. Today its steps may lead to another form. */
  public Findings.MeasuredForm form() {
    return new Findings.MeasuredForm(formShape, rows);
  }

  public Standing standing() {
    return new Standing(winner, winnerNanos, nativeNanos, nativeFinished, compared);
  }

  /** The winner, and then those that were tried. */
  public Stream<Recipe> recipes() {
    return Stream.concat(Stream.of(winner), tried.stream().map(TriedRecipe::recipe));
  }

  /** The same measurements with another recipe in front. */
  public StoredVerdict wonBy(Recipe recipe, VerdictOrigin by) {
    if (recipe.equals(winner)) {
      return withWinner(by, winner, winnerNanos, compared, tried);
    }
    List<TriedRecipe> others = new ArrayList<>(tried);
    if (!winner.isNative()) {
      others.add(
          winnerNanos > 0
              ? TriedRecipe.finished(winner, winnerNanos)
              : TriedRecipe.overran(winner, 0));
    }
    long nanos =
        others.stream()
            .filter(other -> other.recipe().equals(recipe))
            .mapToLong(TriedRecipe::finishedNanos)
            .findFirst()
            .orElse(recipe.isNative() ? nativeNanos : 0);
    others.removeIf(other -> other.recipe().equals(recipe));
    return withWinner(by, recipe, nanos, recipe.isNative(), others);
  }

  /**
   * The recipe to run. Format 1 switched merge joins off by the plan's estimate, which it did not
   * store, so an imported winner holds a guess that only the statement can put right.
   */
  public Recipe winnerFor(Optimizable statement, List<@Nullable Object> values) {
    if (!imported() || winner.orders().isEmpty() || !winner.steps().isEmpty()) {
      return winner;
    }
    return new JoinPlanner(statement.blocks(), PlanInputs.DEFAULT.withParameters(values))
        .replay(winner.orders(), !winner.settings().contains(Setting.NO_NESTED_LOOPS))
        .map(
            plan ->
                plan.mergeJoins()
                    ? winner.without(Setting.NO_MERGE_JOINS)
                    : winner.with(Setting.NO_MERGE_JOINS))
        .orElse(winner);
  }

  /** As another store takes it in: there nothing was compared, and what lost here may win. */
  StoredVerdict fromElsewhere() {
    List<TriedRecipe> retired = tried.stream().filter(TriedRecipe::retired).toList();
    VerdictOrigin by =
        origin == VerdictOrigin.TUNED && winner.isNative() ? VerdictOrigin.LEARNED : origin;
    return withWinner(by, winner, winnerNanos, winner.isNative(), retired);
  }

  StoredVerdict withoutTried() {
    return withWinner(origin, winner, winnerNanos, compared, List.of());
  }

  private StoredVerdict withWinner(
      VerdictOrigin by, Recipe recipe, long nanos, boolean equal, List<TriedRecipe> others) {
    return new StoredVerdict(
        use,
        by,
        recipe,
        nanos,
        nativeNanos,
        slowestNativeNanos,
        nativeFinished,
        equal,
        rows,
        recipe.equals(winner) ? formShape : "",
        others,
        measuredIn);
  }
}
