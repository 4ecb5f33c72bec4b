package io.dpsub.advisor.history;

import io.dpsub.advisor.store.NoGain;
import io.dpsub.advisor.store.Notes;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Job;
import io.dpsub.evaluate.Tried;
import io.dpsub.optimizer.Reading;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** A statement's notes for people, and when they are worth a write of their own. Thread-safe. */
public final class UnsavedNotes {
  /** A reason alone gives no file to a statement that is quicker than this. */
  private static final long SLOW_NANOS = 100_000_000;

  /** Two uses of a statement may take turns with their reasons. */
  private static final long BETWEEN_SAVES_NANOS = Duration.ofMinutes(1).toNanos();

  private static final int MOST_NAMES = 64;

  private final LongSupplier clock;
  private Notes notes;

  /** What the store has yet to add. It stays apart from the notes, which are dear to copy. */
  private Notes.Usage usage = Notes.Usage.NONE;

  private String savedReason;
  private long nextSave;
  private boolean searched;

  UnsavedNotes(StoredStatement stored, LongSupplier clock) {
    this.clock = clock;

    notes = stored.notes().with(Notes.Usage.NONE);
    savedReason = notes.whyNoGain();
    searched = !stored.verdicts().isEmpty();
    nextSave = clock.getAsLong();
  }

  public synchronized void refused(Reading reading, Reading.Refused refusal) {
    notes = notes.plus(Notes.ofReason(0, NoGain.refused(reading, refusal)));
  }

  /** What a search has found says more than why the next could not be made. */
  synchronized void notMeasured(Reason obstacle) {
    if (!searched) {
      notes = notes.plus(Notes.ofReason(0, NoGain.notMeasured(obstacle)));
    }
  }

  /** On the evaluator's thread. Names take time to find, for which no caller may wait. */
  public void measured(Job job, Findings findings) {
    Recipe winner = findings.standing().winner();
    List<Recipe> tried = job.state().tried().stream().map(Tried::recipe).toList();
    List<Recipe> all = Stream.concat(Stream.of(winner), tried.stream()).toList();
    String why =
        winner.isNative()
            ? NoGain.searched(
                job.statement(),
                job.call(),
                job.rows(),
                job.state(),
                findings.ending(),
                findings.wantedNanos())
            : "";
    Notes named = current().naming(job.statement(), all).about(all, true);
    synchronized (this) {
      // A winner ends the old reason, which must not come back when that winner has lost.
      Notes kept = notes.joins().size() > MOST_NAMES ? notes.about(all, false) : notes;
      String reason = why.isEmpty() && winner.isNative() ? notes.whyNoGain() : why;
      notes =
          new Notes(
              kept.slowestNanos(), reason, kept.plus(named).joins(), notes.usage(), notes.words());
      searched |= !why.isEmpty() || !winner.isNative();
      nextSave = findings.ending() == Findings.Ending.NOTHING_LEFT ? clock.getAsLong() : nextSave;
    }
  }

  synchronized void ran(long nanos) {
    usage = usage.plus(new Notes.Usage(1, nanos));
  }

  synchronized String whyNoGain() {
    return notes.whyNoGain();
  }

  synchronized void originalTook(long nanos) {
    ran(nanos);
    if (nanos > notes.slowestNanos()) {
      notes = notes.plus(Notes.ofReason(nanos, ""));
    }
  }

  synchronized boolean needSaving() {
    return !notes.whyNoGain().equals(savedReason)
        && notes.slowestNanos() >= SLOW_NANOS
        && clock.getAsLong() - nextSave >= 0;
  }

  /** What to store with these verdicts, which from now on counts as saved. */
  synchronized Notes take(List<StoredVerdict> verdicts) {
    if (!notes.whyNoGain().equals(savedReason)) {
      savedReason = notes.whyNoGain();
      nextSave = clock.getAsLong() + BETWEEN_SAVES_NANOS;
    }
    Notes taken =
        notes.about(verdicts.stream().flatMap(StoredVerdict::recipes).toList(), false).with(usage);
    usage = Notes.Usage.NONE;
    return taken;
  }

  private synchronized Notes current() {
    return notes;
  }
}
