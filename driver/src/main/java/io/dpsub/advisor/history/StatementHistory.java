package io.dpsub.advisor.history;

import io.dpsub.advisor.history.Assignment.Purpose;
import io.dpsub.advisor.store.Barred;
import io.dpsub.advisor.store.StoredCredit;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.advisor.store.Use;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Standing;
import io.dpsub.optimizer.Traits;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.rules.UseProjection;
import io.dpsub.sql.text.Reason;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What this JVM knows of the statements that share an id. Thread-safe. */
public final class StatementHistory {
  private static final long PINNED_SAVING_NANOS = Duration.ofSeconds(5).toNanos();

  final UseHistories uses;
  final Credits credits;
  private final UnsavedNotes notes;
  private final RecipeFailures failures;
  private final ParsingBudget reading = new ParsingBudget();
  private long slowestRun;
  private boolean projectionNoticed;
  private int tablesOutline;
  private long tablesGeneration = -1;

  /** Why its last measurement could not be made. */
  private volatile @Nullable Reason obstacle;

  StatementHistory(StoredStatement stored, LongSupplier clock) {
    uses = new UseHistories(stored);
    credits = new Credits(stored);
    failures = new RecipeFailures(clock);
    notes = new UnsavedNotes(stored, clock);
    stored.retired().forEach(failures::retire);
  }

  public synchronized Choice choose(Use use, boolean capped, Traits traits) {
    UseHistory history = uses.deciding(use, capped);
    Reason why = objection(history, traits.needsEqualAnswer());
    return why == null ? new Winner(history.verdict.toStored(List.of())) : new Choice.Original(why);
  }

  private @Nullable Reason objection(UseHistory history, boolean needsEqualAnswer) {
    Reason why =
        Optional.ofNullable(uses.barred().all())
            .orElseGet(() -> history.state().objection(needsEqualAnswer));
    if (why != null) {
      return why;
    }
    return uses.stored().isRejected(history.winner())
        ? Reason.NOT_MEASURED_FASTER
        : whyBarred(history.winner());
  }

  /** The winner's form is not the one that was measured, whose evidence is then void. */
  public synchronized void formChanged(Use use, boolean capped) {
    uses.deciding(use, capped).formChanged();
  }

  /** The most that a winner saves in a run, or 0 if there is none. A pin is worth any wait. */
  public synchronized long savingNanos() {
    long most = 0;
    for (UseHistory use : uses.all()) {
      Standing standing = use.verdict.standing();
      if (use.verdict.hasWinner()) {
        most = Math.max(most, Math.max(1, standing.originalNanos() - standing.winnerNanos()));
      }
    }
    return most > 0 && isPinned() ? Math.max(most, PINNED_SAVING_NANOS) : most;
  }

  /** How long a caller may take to read a new text of it; 0 if that would not pay. */
  public synchronized long readingAllowanceNanos() {
    return isPinned() ? savingNanos() : reading.forCaller(savingNanos());
  }

  public synchronized void wasRead(long nanos, boolean byCaller) {
    reading.read(nanos, byCaller);
  }

  /** Counts a run of the original, and says whether its text is worth reading if it is new. */
  public synchronized boolean earn(ObservedRun original) {
    credits.originalRan(original.nanos());
    slowestRun = Math.max(slowestRun, original.nanos());
    notes.originalTook(original.nanos());
    return !isPinned() && reading.samples(original.nanos());
  }

  /** Counts a run of a winner, which earns what the original would have. */
  public synchronized void earn(ObservedRun run, Winner winner, Use use) {
    long saved = winner.verdict().nativeNanos() - run.nanos();
    credits.winnerRan(use.sizeClass(), winner.verdict().nativeNanos(), saved);
    reading.saved(Math.max(0, saved));
    notes.ran(run.nanos());
  }

  /** Takes in a run that has earned its credit, once its use is known. */
  public synchronized void ran(Use use, boolean capped, ObservedRun run, int values) {
    UseHistory history = uses.deciding(use, capped);
    if (run.recipe().isNative()) {
      credits.classed(use.sizeClass(), run.nanos());
      Standing standing = history.verdict.standing();
      reading.saved(Math.max(0, standing.originalNanos() - standing.winnerNanos()));
    }
    if (isPinned()) {
      history.ranPinned(run);
    } else if (run.recipe().isNative() || run.recipe().equals(history.winner())) {
      history.ran(run, values);
    }
  }

  public synchronized boolean isMeasuringDue(Use use) {
    return due(use) != null;
  }

  private @Nullable Purpose due(Use use) {
    UseHistory history = uses.deciding(use, false);
    Purpose purpose = history.due(credits.of(use.sizeClass()).nanos());
    boolean over = uses.barred().all() != null || failures.bars(history.winner());
    return over || (isPinned() && purpose != Purpose.RECHECK) ? null : purpose;
  }

  /** What to measure on the values of a run; null if nothing is due. */
  public synchronized @Nullable Assignment assign(Use use, ObservedRun run, int values) {
    Purpose purpose = due(use);
    // On a cheap value every plan would have its last deadline, and spend a dear one's credit.
    boolean waitsForDearer =
        purpose == Purpose.SEARCH && uses.of(use).verdict.isFarBelowOthers(run);
    return purpose == null || waitsForDearer ? null : assignment(use, purpose, run, values);
  }

  /** How long a run must have taken before a rescue is considered. */
  public synchronized long rescueAfterNanos() {
    boolean known =
        credits.runs() >= Credits.EARLY_RUNS
            || uses.all().stream().anyMatch(UseHistory::wasSearched);
    return known && savingNanos() == 0 ? 2 * slowestRun : 0;
  }

  /** The screening to do beside a run that has taken this long; null if the use has a verdict. */
  public synchronized @Nullable Assignment assignRescue(Use use, long elapsedNanos, int values) {
    UseHistory history = uses.of(use);
    boolean usual = history.wasSearched() && elapsedNanos < 2 * history.verdict.slowestOriginal();
    if (isPinned()
        || history.verdict.hasWinner()
        || history.isSettled()
        || usual
        || uses.barred().all() != null
        || credits.of(use.sizeClass()).nanos() < 0) {
      return null;
    }
    ObservedRun soFar = ObservedRun.cutShort(Recipe.NATIVE, elapsedNanos);
    return assignment(use, Purpose.RESCUE, soFar, values);
  }

  private Assignment assignment(Use use, Purpose purpose, ObservedRun run, int values) {
    UseHistory history = uses.deciding(use, false);
    StoredCredit credit = credits.of(use.sizeClass());
    // Only the evaluator's thread asks for assignments.
    uses.measuredLike(use).ifPresent(other -> history.searchState().inherit(other.searchState()));
    Set<Recipe> rejected = new HashSet<>();
    // Only the pin is measured then, which a rejection of its other variant must not cover.
    if (!isPinned()) {
      rejected.addAll(failures.barred());
      rejected.addAll(uses.stored().rejected());
    }
    return new Assignment(
        use,
        purpose,
        values,
        history.verdict.including(run),
        uses.winners().map(Standing::winner).distinct().toList(),
        rejected,
        uses.barred(),
        history.searchState(),
        credit.nanos(),
        credit.runs() > 1);
  }

  public synchronized void measured(Assignment assignment, Findings findings) {
    obstacle = null;
    spend(assignment.use(), findings.spentNanos());
    UseHistory history = uses.deciding(assignment.use(), false);
    if (isPinned()) {
      history.measuredPinned(assignment, findings);
    } else {
      history.measured(assignment, findings);
    }
    for (Findings.Difference difference : findings.differing()) {
      uses.bar(Barred.after(difference));
      history.ruleOut(difference.recipe(), TriedRecipe.Ending.DIFFERED);
    }
  }

  public synchronized void spend(Use use, long nanos) {
    credits.spend(use.sizeClass(), nanos);
  }

  public void couldNotMeasure(Reason why) {
    obstacle = why;
    notes.notMeasured(why);
  }

  public UnsavedNotes notes() {
    return notes;
  }

  /** Reopens every search if the statement's tables have changed much since its last reading. */
  public synchronized void noticeTables(int outline, long generation) {
    if (generation > tablesGeneration) {
      if (tablesGeneration >= 0 && outline != tablesOutline) {
        uses.all().forEach(UseHistory::reopen);
      }
      tablesOutline = outline;
      tablesGeneration = generation;
    }
  }

  /** A projection covers it. A search that an earlier JVM ended may never have seen one. */
  public synchronized void noticeProjection() {
    if (!projectionNoticed) {
      projectionNoticed = true;
      uses.all().stream()
          .filter(
              use ->
                  use.isSettled()
                      && use.toStored()
                          .recipes()
                          .noneMatch(recipe -> UseProjection.isIn(recipe.steps())))
          .forEach(UseHistory::reopen);
    }
  }

  /** The winner passed its guard, or could not be applied to a text. */
  public synchronized void holdBack(Use use, boolean capped) {
    uses.deciding(use, capped).holdBack();
  }

  /** Why a recipe that has gone wrong must not run, or null. */
  public synchronized @Nullable Reason whyBarred(Recipe recipe) {
    return Optional.ofNullable(uses.barred().why(recipe))
        .orElseGet(() -> failures.whyBarred(recipe));
  }

  public synchronized void succeeded(Recipe recipe) {
    failures.succeeded(recipe);
  }

  /** It takes so many answers of the recipe to make up for this attempt. */
  public synchronized void failedRowCheck(Recipe recipe, long answersOwed) {
    failures.tied(recipe, answersOwed);
  }

  /** A recipe raised an error, and then the original did not. True if a row caused it. */
  public synchronized boolean raised(Recipe recipe, @Nullable String sqlState, long generation) {
    failures.raised(recipe, sqlState, generation);
    boolean fromARow = RecipeFailures.comesFromARow(sqlState);
    if (fromARow) {
      uses.all().stream()
          .filter(use -> use.winner().equals(recipe) && !isPinned())
          .forEach(use -> use.ruleOut(recipe, TriedRecipe.Ending.FAILED));
    }
    return fromARow;
  }

  public synchronized Progress progress(Use use) {
    UseHistory history = uses.deciding(use, false);
    boolean settled =
        isPinned()
            || history.isSettled()
            || uses.barred().all() != null
            || failures.bars(history.winner());
    return new Progress(
        history.toStored(),
        isPinned(),
        history.state().isMeasured(),
        settled,
        obstacle,
        notes.whyNoGain());
  }

  private boolean isPinned() {
    return uses.isPinned();
  }
}
