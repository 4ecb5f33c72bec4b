package io.dpsub.advisor.history;

import io.dpsub.advisor.store.Barred;
import io.dpsub.advisor.store.Notes;
import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredCredit;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps a history in step with its plan file. */
final class FiledHistory {
  /** Less credit than this is not worth a file, or a write at the last close. */
  private static final long CREDIT_WORTH_SAVING = 100_000_000;

  /** Saving also marks the file as in use, so that it is not the next to go. */
  private static final long BETWEEN_SAVES_NANOS = Duration.ofMinutes(5).toNanos();

  private static final int OWN_BYTES = 1500;
  private static final int BYTES_PER_RECIPE = 1000;

  final StatementId id;
  final StatementHistory history;
  private final LongSupplier clock;
  private volatile int bytes;

  // The history's monitor guards these.
  private boolean hasFile;
  private long savedAt;
  private long savedCredit;
  private long savedRuns;

  FiledHistory(StoredStatement stored, boolean hasFile, LongSupplier clock) {
    id = stored.id();
    history = new StatementHistory(stored, clock);
    this.hasFile = hasFile;
    this.clock = clock;
    markSaved();
    savedAt -= hasFile ? BETWEEN_SAVES_NANOS : 0;
  }

  int bytes() {
    return bytes;
  }

  /** Null if it has no winner that its texts could use. */
  WinnerIndex.@Nullable Entry indexEntry() {
    synchronized (history) {
      return history.savingNanos() > 0 ? WinnerIndex.Entry.of(history.uses.stored()) : null;
    }
  }

  boolean needsSaving(boolean closing) {
    synchronized (history) {
      boolean much =
          closing
              && Math.abs(total(history.credits.toStored()) - savedCredit) >= CREDIT_WORTH_SAVING;
      boolean due = clock.getAsLong() - savedAt >= BETWEEN_SAVES_NANOS;
      return history.uses.all().stream().anyMatch(UseHistory::isUnsaved)
          || (history.notes().needSaving() && history.savingNanos() == 0)
          || much
          || (due && hasFile && history.credits.runs() != savedRuns);
    }
  }

  /** The change that saves it. To a file that a command has edited it adds only what is barred. */
  PlanStore.Change takeChange() {
    synchronized (history) {
      List<StoredVerdict> verdicts = history.uses.takeUnsaved();
      markSaved();
      StoredStatement blank = StoredStatement.empty(id, history.uses.stored().shape());
      List<StoredVerdict> known = history.uses.stored().verdicts();
      Map<Long, StoredCredit> credits = history.credits.toStored();
      Barred barred = history.uses.barred();
      Notes notes = history.notes().take(verdicts);
      return file -> {
        if (isEdited(file)) {
          return file == null ? null : file.barring(barred);
        }
        StoredStatement base = Objects.requireNonNullElse(file, blank);
        return base.with(verdicts.stream().filter(own -> replaces(own, base, known)).toList())
            .withCredits(credits)
            .barring(barred)
            .noting(notes);
      };
    }
  }

  /** Takes the file up as it is now. False if a command has edited it, which voids this history. */
  boolean takeUp(@Nullable StoredStatement file) {
    synchronized (history) {
      if (isEdited(file)) {
        return false;
      }
      if (file != null) {
        hasFile = true;
        history.uses.takeUp(file);
      }
      return true;
    }
  }

  private boolean isEdited(@Nullable StoredStatement file) {
    synchronized (history) {
      return file == null ? hasFile : file.revision() != history.uses.stored().revision();
    }
  }

  /** What another process has stored meanwhile stays, unless ours overrules it. */
  private static boolean replaces(
      StoredVerdict own, StoredStatement file, List<StoredVerdict> known) {
    return file.verdicts().stream()
        .filter(other -> other.use().equals(own.use()) && !known.contains(other))
        .allMatch(
            other -> other.winner().equals(own.winner()) || UseHistories.overrules(own, other));
  }

  private static long total(Map<Long, StoredCredit> credits) {
    return credits.values().stream().mapToLong(StoredCredit::nanos).sum();
  }

  private void markSaved() {
    savedAt = clock.getAsLong();
    savedCredit = total(history.credits.toStored());
    savedRuns = history.credits.runs();
    int recipes =
        history.uses.all().stream().mapToInt(use -> 1 + use.toStored().tried().size()).sum();
    bytes = OWN_BYTES + 2 * history.uses.stored().shape().length() + BYTES_PER_RECIPE * recipes;
  }
}
