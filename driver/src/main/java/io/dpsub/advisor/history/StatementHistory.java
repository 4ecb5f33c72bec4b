package io.dpsub.advisor.history;

import io.dpsub.advisor.history.Assignment.Purpose;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.advisor.store.Use;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Standing;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What this JVM knows of the statements that share an id. Thread-safe. */
public final class StatementHistory {
  private static final long PINNED_SAVING_NANOS = Duration.ofSeconds(5).toNanos();

  final UseHistories uses;
  final EarnedCredit credit;
  private final UnsavedNotes notes;
  private final RecipeFailures failures;
  private final ReadingAllowance reading = new ReadingAllowance();
  private long slowestRun;
  private int tablesOutline;
  private long tablesGeneration = -1;

  /** Why its last measurement could not be made. */
  private volatile @Nullable Reason obstacle;

  StatementHistory(StoredStatement stored, LongSupplier clock) {
    uses = new UseHistories(stored);
    credit = new EarnedCredit(stored.creditNanos(), stored.runs());
    failures = new RecipeFailures(clock);
    notes = new UnsavedNotes(stored, clock);
    stored.retired().forEach(failures::retire);
  }

  /** Null if the original is to run. */
  public synchronized @Nullable Winner winner(Use use, boolean capped) {
    Optional<StoredVerdict> pin = uses.pin(use, capped);
    Winner winner = pin.isPresent() ? new Winner(pin.get()) : uses.winner(use, capped);
    return winner == null
            || winner.recipe().isNative()
            || failures.bars(winner.recipe())
            || uses.stored().isRejected(winner.recipe())
        ? null
        : winner;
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
    credit.earn(original.nanos(), 0);
    slowestRun = Math.max(slowestRun, original.nanos());
    notes.originalTook(original.nanos());
    return !isPinned() && reading.samples(original.nanos());
  }

  /** Counts a run of a winner, which earns what the original would have. */
  public synchronized void earn(ObservedRun run, Winner winner) {
    long saved = winner.verdict().nativeNanos() - run.nanos();
    credit.earn(winner.verdict().nativeNanos(), saved);
    reading.saved(Math.max(0, saved));
  }

  /** Takes in a run that has earned its credit, once its use is known. */
  public synchronized void ran(Use use, boolean capped, ObservedRun run, int values) {
    UseHistory history = uses.of(use);
    if (run.recipe().isNative()) {
      Winner missed = winner(use, capped);
      reading.saved(missed == null ? 0 : missed.savingNanos());
    }
    if (!isPinned() && (run.recipe().isNative() || run.recipe().equals(serving(history)))) {
      history.ran(run, values);
    }
  }

  public synchronized boolean isMeasuringDue(Use use) {
    UseHistory history = uses.of(use);
    return !isPinned()
        && history.isMeasuringDue(credit.nanos())
        && !failures.bars(serving(history));
  }

  /** What to measure on the values of a run; null if nothing is due. */
  public synchronized @Nullable Assignment assign(Use use, ObservedRun run, int values) {
    Purpose purpose = uses.of(use).isRecheckDue() ? Purpose.RECHECK : Purpose.SEARCH;
    return isMeasuringDue(use) ? assignment(use, purpose, run, values) : null;
  }

  public synchronized boolean hasRun() {
    return credit.runs() > 0;
  }

  /** How long a run must have taken before a rescue is considered. */
  public synchronized long rescueAfterNanos() {
    boolean known =
        credit.runs() >= EarnedCredit.EARLY_RUNS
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
        || credit.nanos() < 0) {
      return null;
    }
    ObservedRun soFar = ObservedRun.cutShort(Recipe.NATIVE, elapsedNanos);
    return assignment(use, Purpose.RESCUE, soFar, values);
  }

  private Assignment assignment(Use use, Purpose purpose, ObservedRun run, int values) {
    UseHistory history = uses.of(use);
    // Only the evaluator's thread asks for assignments.
    uses.measuredLike(use).ifPresent(other -> history.searchState().inherit(other.searchState()));
    Set<Recipe> rejected = new HashSet<>(failures.barred());
    rejected.addAll(uses.stored().rejected());
    return new Assignment(
        use,
        purpose,
        values,
        history.verdict.including(run),
        uses.winners().map(Standing::winner).distinct().toList(),
        rejected,
        history.searchState(),
        credit.nanos(),
        credit.runs() > 1);
  }

  public synchronized void measured(Assignment assignment, Findings findings) {
    obstacle = null;
    credit.spend(findings.spentNanos());
    uses.of(assignment.use()).measured(assignment, findings);
    for (Findings.Difference difference : findings.differing()) {
      failures.retire(difference.recipe());
      uses.of(assignment.use()).ruleOut(difference.recipe(), TriedRecipe.Ending.DIFFERED);
      withdraw(difference.recipe(), TriedRecipe.Ending.DIFFERED);
    }
  }

  public synchronized void spend(long nanos) {
    credit.spend(nanos);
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

  public synchronized void passedGuard(Use use) {
    uses.of(use).suspend();
  }

  /** Why a recipe that has gone wrong must not run, or null. */
  public synchronized @Nullable Reason whyBarred(Recipe recipe) {
    return failures.whyBarred(recipe);
  }

  /** Why {@link #winner} gave none. */
  public synchronized Reason whyOriginal(Use use) {
    UseHistory history = uses.of(use);
    return history.isSuspended()
        ? Reason.WINNER_HELD_BACK
        : Objects.requireNonNullElse(whyBarred(serving(history)), Reason.NOT_MEASURED_FASTER);
  }

  /** The winner could not be applied to a text. Until the evaluator has looked, it stands aside. */
  public synchronized void doesNotFit(Use use) {
    uses.of(use).suspend();
  }

  public synchronized void succeeded(Recipe recipe) {
    failures.succeeded(recipe);
  }

  public synchronized void failedRowCheck(Recipe recipe) {
    failures.tied(recipe);
  }

  /** A recipe raised an error, and then the original did not. True if a row caused it. */
  public synchronized boolean raised(Recipe recipe, @Nullable String sqlState, long generation) {
    failures.raised(recipe, sqlState, generation);
    boolean fromARow = RecipeFailures.comesFromARow(sqlState);
    if (fromARow) {
      withdraw(recipe, TriedRecipe.Ending.FAILED);
    }
    return fromARow;
  }

  public synchronized Progress progress(Use use) {
    UseHistory history = uses.of(use);
    return new Progress(
        history.toStored(),
        isPinned(),
        history.isMeasured(),
        isPinned() || history.isSettled() || failures.bars(serving(history)),
        obstacle);
  }

  private void withdraw(Recipe recipe, TriedRecipe.Ending why) {
    uses.all().stream()
        .filter(use -> serving(use).equals(recipe))
        .forEach(use -> use.ruleOut(recipe, why));
  }

  private boolean isPinned() {
    return uses.stored().pinned().isPresent();
  }

  private static Recipe serving(UseHistory use) {
    return use.verdict.standing().winner();
  }
}
