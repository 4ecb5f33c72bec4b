package io.dpsub.advisor;

import io.dpsub.advisor.history.Choice;
import io.dpsub.advisor.history.Histories;
import io.dpsub.advisor.history.StatementHistory;
import io.dpsub.advisor.history.Winner;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.advisor.statement.ParsedText;
import io.dpsub.advisor.statement.PinnedForm;
import io.dpsub.advisor.statement.StatementReader;
import io.dpsub.advisor.store.Use;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Reading;
import io.dpsub.optimizer.Traits;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.collect.StatisticsCollector;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;

/** Chooses between the original and a form, by the mode. */
record Chooser(
    Advisor advisor,
    Histories histories,
    StatementReader readings,
    StatisticsCollector statistics) {
  /** The caller's own run must still fit its timeout, should the wait be in vain. */
  private static final int SHARE_OF_TIMEOUT = 4;

  /** The best form by the estimates, for which the caller waits. */
  Advice always(Execution execution, LongSupplier millisLeft) {
    ParsedText read = readings.cached(execution, statistics);
    if (read == null) {
      read = read(execution, 2 * StatementReader.PATIENCE.toNanos(), millisLeft);
    }
    Reading.Refused refusal = read.refusal(execution);
    if (refusal != null) {
      return new Advice.LeaveAlone(refusal.reason());
    }
    Use use = read.use(execution);
    PinnedForm best =
        read.best(use, execution, () -> StatementReader.inputs(execution, statistics)).orElse(null);
    if (best == null) {
      advisor.maintain(read);
      return new Advice.LeaveAlone(read.statement().whyNoBest().reason());
    }
    StatementHistory history = histories.of(read.id(), execution.text());
    Reason barred = history.whyBarred(best.form().recipe());
    return barred != null
        ? new Advice.LeaveAlone(barred)
        : new Rewrite(advisor, new Rewrite.Subject(execution, read, history, use), best, null);
  }

  /** The winner, if there is one and reading the text costs less than it saves. */
  Advice auto(Execution execution, LongSupplier millisLeft) {
    awaitStore(execution, millisLeft);
    ParsedText read = readings.cached(execution, statistics);
    StatementHistory history =
        histories.of(read == null ? readings.id(execution) : read.id(), execution.text());
    if (read != null) {
      return winner(execution, read, history);
    }
    long allowance = history.readingAllowanceNanos();
    if (allowance <= readings.startUpNanos()) {
      if (readings.startUpNanos() > 0 && history.savingNanos() > 0) {
        readings.readAhead(execution, statistics);
      }
      return new Advice.LeaveAlone(Reason.NOT_MEASURED_FASTER);
    }
    long start = System.nanoTime();
    read = read(execution, allowance, millisLeft);
    if (read.reading() instanceof Optimizable) {
      history.noticeTables(read.tablesOutline(), read.generation());
    }
    Advice advice = winner(execution, read, history);
    history.wasRead(System.nanoTime() - start, true);
    return advice;
  }

  Advice winner(Execution execution, ParsedText read, StatementHistory history) {
    Reading.Refused refusal = read.refusal(execution);
    if (refusal != null) {
      return new Advice.LeaveAlone(refusal.reason());
    }
    Use use = read.use(execution);
    boolean capped = execution.isCapped();
    Traits traits = read.statement().traits();
    Choice choice = history.choose(use, capped, traits);
    if (!(choice instanceof Winner winner)) {
      return new Advice.LeaveAlone(((Choice.Original) choice).reason());
    }
    PinnedForm form = read.winner(winner.verdict(), use, execution).orElse(null);
    if (form == null) {
      history.holdBack(use, capped);
      return new Advice.LeaveAlone(Reason.NOT_MEASURED_FASTER);
    }
    // Not by the history, which another caller may have changed since it gave the winner.
    if (!winner.verdict().form().hasShape(form.form().shape())) {
      history.formChanged(use, capped);
      if (traits.needsEqualAnswer()) {
        return new Advice.LeaveAlone(Reason.ANSWER_NOT_COMPARED);
      }
    }
    return new Rewrite(advisor, new Rewrite.Subject(execution, read, history, use), form, winner);
  }

  ParsedText read(Execution execution, long mostNanos, LongSupplier millisLeft) {
    long end = System.nanoTime() + patience(execution, mostNanos, millisLeft).toNanos();
    return readings.readWithin(
        execution, statistics, () -> millisLeft.getAsLong() > 0 ? end - System.nanoTime() : 0);
  }

  /** Only the first statements of a JVM can wait here, and only for a table. */
  void awaitStore(Execution execution, LongSupplier millisLeft) {
    if (!histories.store().awaitFirstReading(Duration.ZERO)) {
      histories.store().awaitFirstReading(patience(execution, Long.MAX_VALUE, millisLeft));
    }
  }

  /** How long a caller may wait for the parser and the catalog. */
  static Duration patience(Execution execution, long mostNanos, LongSupplier millisLeft) {
    return Collections.min(
        List.of(
            Duration.ofNanos(mostNanos),
            Duration.ofMillis(millisLeft.getAsLong() / SHARE_OF_TIMEOUT),
            execution.session().longestWait()));
  }
}
