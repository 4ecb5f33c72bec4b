package io.dpsub.advisor;

import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.advisor.history.StatementHistory;
import io.dpsub.advisor.history.Winner;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.advisor.statement.ParsedText;
import io.dpsub.advisor.statement.PinnedForm;
import io.dpsub.advisor.store.Use;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Traits;
import io.dpsub.pin.Attempt;
import io.dpsub.pin.Binder;
import io.dpsub.pin.Guard;
import io.dpsub.pin.Outcome;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.rules.UseProjection;
import io.dpsub.stats.Witness;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A form to send in place of the original, and the way to say how that went. Nothing here throws.
 */
public final class Rewrite implements Advice {
  private static final org.slf4j.Logger LOG = org.slf4j.LoggerFactory.getLogger(Rewrite.class);
  private static final long CONFIRMATION_NANOS = Duration.ofMillis(500).toNanos();

  /** The statement that it is for. */
  record Subject(Execution execution, ParsedText read, StatementHistory history, Use use) {}

  private final Advisor advisor;
  private final Subject subject;
  private final PinnedForm pinned;

  /** Null in mode always, which measures nothing. */
  private final @Nullable Winner winner;

  Rewrite(Advisor advisor, Subject subject, PinnedForm pinned, @Nullable Winner winner) {
    this.advisor = advisor;
    this.subject = subject;
    this.pinned = pinned;
    this.winner = winner;
  }

  public Form form() {
    return pinned.form();
  }

  public Traits traits() {
    return subject.read().statement().traits();
  }

  public boolean readsProjection() {
    return UseProjection.isIn(form().recipe().steps());
  }

  /** The attempt, with the caller's comments and, where a cancel is harmless, under the guard. */
  public Attempt attempt(Binder values) {
    Execution execution = subject.execution();
    // Recovering from a cancel would disarm transaction_timeout.
    Guard guard =
        winner == null || execution.session().transactionTimeout() ? Guard.NONE : winner.guard();
    return new Attempt(
        pinned.pin(),
        form().sql(),
        execution.text(),
        traits(),
        values,
        guard,
        // A pooler may not know prepared statements, which this caller may never have sent.
        execution.text().prepared()
            ? execution.call().serverPrepared()
            : execution.session().process() != 0);
  }

  /** Whether our own connection finds, in time, that the catalog is still as it was read. */
  public boolean isConfirmed(LongSupplier millisLeft) {
    Duration wait = Chooser.patience(subject.execution(), CONFIRMATION_NANOS, millisLeft);
    return Faults.orElse(
        false, () -> advisor.confirms(subject.read().statement().witnesses(), wait));
  }

  /** It gave the answer. */
  public void answered() {
    Monitor.global().countAnswered();
    if (readsProjection()) {
      Monitor.global().countAnsweredByProjection();
      Faults.contain(() -> advisor.maintain(subject.read()));
    }
    subject.history().succeeded(form().recipe());
  }

  /** All its rows have arrived, or the caller's timeout or cancel has ended it. */
  public void took(long nanos, boolean finished, long rows, boolean warmingUp) {
    Winner served = winner;
    if (served != null) {
      ObservedRun run = new ObservedRun(served.recipe(), nanos, finished, rows, warmingUp);
      Faults.contain(
          () -> {
            addTimeSaved(finished ? served.verdict().nativeNanos() - nanos : 0);
            subject.history().earn(run, served, subject.use());
            advisor.learner().ran(subject.execution(), run, subject.history(), subject.use());
          });
    }
  }

  private void addTimeSaved(long nanos) {
    Monitor.global().addTimeSaved(subject.read().id().digest(), nanos);
  }

  /** It gave no answer and was undone, so the original runs. */
  public void undone(Outcome outcome, long nanos) {
    addTimeSaved(winner == null ? 0 : -nanos);
    if (outcome instanceof Outcome.Overran) {
      Monitor.global().countGuardPassed();
      subject.history().holdBack(subject.use(), subject.execution().isCapped());
      return;
    }
    Monitor.global().countFallback();
    if (outcome instanceof Outcome.TooManyRows tie) {
      // A tie that the server has logged must stay rare, whatever the form saves.
      long saved = winner == null ? nanos / 4 : winner.verdict().nativeNanos() - nanos;
      subject
          .history()
          .failedRowCheck(
              recipe(), tie.logged() || saved <= 0 ? Long.MAX_VALUE : 1 + nanos / saved);
    }
  }

  /** It raised this error, and then the original ran without one. */
  public void blame(SQLException error) {
    ParsedText read = subject.read();
    Faults.contain(
        () -> {
          if (Witness.isStale(error)
              || !subject.history().raised(recipe(), error.getSQLState(), read.generation())) {
            advisor.invalidate();
          }
        });
    LOG.debug(
        "Plan {} of statement {} raised SQLSTATE {}",
        recipe().name(),
        read.id(),
        error.getSQLState());
  }

  private Recipe recipe() {
    return winner == null ? form().recipe() : winner.recipe();
  }
}
