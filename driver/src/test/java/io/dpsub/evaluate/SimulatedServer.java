package io.dpsub.evaluate;

import io.dpsub.evaluate.answer.Comparison;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleSupplier;

/** A server whose plans take the times that a test gives them, on a clock that only they move. */
final class SimulatedServer implements Measurements, Candidates {
  static final long MS = 1_000_000;

  final SearchState state;
  final List<Recipe> proposed = new ArrayList<>();
  final Map<Recipe, List<Recipe>> neighbours = new HashMap<>();
  final Map<Recipe, Long> times = new HashMap<>();

  /** Where a run whose rows are sent takes another time than its screening. */
  final Map<Recipe, Long> realTimes = new HashMap<>();

  final Set<Recipe> wrong = new HashSet<>();
  final Set<Recipe> unusable = new HashSet<>();
  final Set<Recipe> samePlanAsOriginal = new HashSet<>();
  final List<Tried> screenings = new ArrayList<>();
  final List<Tried> runs = new ArrayList<>();
  DoubleSupplier noise = () -> 1;
  final Set<Recipe> misdescribed = new HashSet<>();
  boolean fromRows = true;
  boolean needsEqualAnswer;
  long planning = MS / 10;
  long firstRunExtra;
  long rows = 100;
  long seenRows = 100;
  long cap = Long.MAX_VALUE / 2;
  int cancelAtScreening = -1;
  long now;

  SimulatedServer(double originalMillis) {
    this(originalMillis, List.of());
  }

  SimulatedServer(double originalMillis, List<Tried> stored) {
    times.put(Recipe.NATIVE, (long) (originalMillis * MS));
    state = new SearchState(stored);
  }

  /** A recipe that nothing leads to yet. */
  Recipe plan(double millis) {
    Recipe recipe = Recipe.NATIVE.withSteps(List.of(new Step("rule", times.size())));
    times.put(recipe, (long) (millis * MS));
    return recipe;
  }

  Recipe propose(double millis) {
    proposed.add(plan(millis));
    return proposed.get(proposed.size() - 1);
  }

  Standing seen() {
    return Standing.ofOriginal(times.get(Recipe.NATIVE), true);
  }

  Findings evaluate(Standing standing, double creditMillis, boolean seenAgain) {
    return evaluation(standing, creditMillis).evaluate(seenAgain);
  }

  Evaluation evaluation(Standing standing, double creditMillis) {
    Credit credit = new Credit(() -> now, (long) (creditMillis * MS));
    return new Evaluation(
        new Screening(state, this, this, credit, false),
        new Confirmation(
            new Ranking(standing, seenRows, state, needsEqualAnswer),
            state,
            this,
            new Costs(credit, cap)));
  }

  long runsOf(Recipe recipe) {
    return runs.stream().filter(run -> run.recipe().equals(recipe)).count();
  }

  private Tried take(Recipe recipe, long nanos, long deadline, List<Tried> log) {
    long took = (long) (nanos * noise.getAsDouble());
    now += Math.min(took, deadline);
    log.add(took > deadline ? Tried.overran(recipe, deadline) : Tried.took(recipe, took));
    return log.get(log.size() - 1);
  }

  @Override
  public void warmUp(Recipe recipe, long deadlineNanos) {
    if (state.plans.isFirstOn(1)) {
      plan(recipe, deadlineNanos);
    }
  }

  @Override
  public boolean plan(Recipe recipe, long deadlineNanos) {
    now += planning;
    Recipe shape = samePlanAsOriginal.contains(recipe) ? Recipe.NATIVE : recipe;
    state.plans.planned(recipe, shape.hashCode(), planning);
    return true;
  }

  @Override
  public Tried screen(Recipe recipe, long deadlineNanos) throws SQLException {
    if (cancelAtScreening == screenings.size()) {
      throw new SQLException("cancelled", "57014");
    }
    return take(recipe, times.get(recipe), deadlineNanos, screenings);
  }

  @Override
  public String objection(Recipe recipe) {
    return misdescribed.contains(recipe) ? "other columns" : null;
  }

  @Override
  public boolean answersFromRows(Recipe recipe, long deadlineNanos) {
    return fromRows;
  }

  @Override
  public Runs open(Recipe recipe, long expectedNanos) {
    return new SimulatedRuns(recipe);
  }

  private final class SimulatedRuns implements Runs {
    private final Recipe recipe;

    SimulatedRuns(Recipe recipe) {
      this.recipe = recipe;
    }

    @Override
    public Tried run(long deadlineNanos) {
      long cold = runs.isEmpty() ? firstRunExtra : 0;
      return take(
          recipe, cold + realTimes.getOrDefault(recipe, times.get(recipe)), deadlineNanos, runs);
    }

    @Override
    public Findings.MeasuredForm form() {
      return new Findings.MeasuredForm("", rows);
    }

    @Override
    public Comparison compareWith(Runs expected, long deadlineNanos) {
      return wrong.contains(recipe) == wrong.contains(((SimulatedRuns) expected).recipe)
          ? new Comparison(Comparison.Verdict.SAME, "")
          : new Comparison(Comparison.Verdict.DIFFERENT, "other values");
    }

    @Override
    public void close() {}
  }

  @Override
  public List<Recipe> known() {
    return List.of();
  }

  @Override
  public List<Recipe> proposed() {
    return proposed;
  }

  @Override
  public List<Recipe> corrected() {
    return List.of();
  }

  @Override
  public List<Recipe> near(Recipe recipe) {
    return neighbours.getOrDefault(recipe, List.of());
  }

  @Override
  public boolean allows(Recipe recipe) {
    return !recipe.isNative() && !unusable.contains(recipe);
  }
}
