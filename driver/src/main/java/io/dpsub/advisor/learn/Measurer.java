package io.dpsub.advisor.learn;

import io.dpsub.advisor.history.Assignment;
import io.dpsub.advisor.history.Histories;
import io.dpsub.advisor.history.StatementHistory;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.advisor.statement.ParsedText;
import io.dpsub.advisor.statement.StatementReader;
import io.dpsub.advisor.store.Use;
import io.dpsub.evaluate.Evaluator;
import io.dpsub.evaluate.Findings;
import io.dpsub.monitor.Monitor;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Reading;
import io.dpsub.rewrite.rules.UseProjection;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.collect.StatisticsCollector;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Takes a sample through reading and measuring, as far as its statement's credit goes. */
record Measurer(
    Histories histories, StatementReader readings, SideJobs side, WaitingSamples samples) {

  /** Reads a text in the background, and tells its history what that took and showed. */
  static ParsedText read(
      StatementReader readings,
      Execution execution,
      StatementHistory history,
      StatisticsCollector statistics) {
    ParsedText read = readings.cached(execution, statistics);
    if (read == null) {
      long start = System.nanoTime();
      read = readings.read(execution, statistics);
      history.wasRead(System.nanoTime() - start, false);
      if (read.reading() instanceof Optimizable) {
        history.noticeTables(read.tablesOutline(), read.generation());
        if (read.statement().tables().stream().anyMatch(table -> !table.projections().isEmpty())
            && UseProjection.isIn(read.statement().next(List.of()))) {
          history.noticeProjection();
        }
      }
    }
    return read;
  }

  static void noteRefusal(Execution execution, ParsedText read, StatementHistory history) {
    Reading.Refused refusal = read.refusal(execution);
    if (refusal != null) {
      history.notes().refused(read.reading(), refusal);
    }
  }

  void measure(Sample taken, StatisticsCollector statistics) {
    Execution execution = taken.execution();
    StatementHistory history = taken.history();
    // A winner needs the text read, even if nothing can be measured.
    boolean worthReading =
        SideJobs.lastingObstacle(execution, null) == null || history.savingNanos() > 0;
    ParsedText read = worthReading ? read(readings, execution, history, statistics) : null;
    if (read != null && read.refusal(execution) == null && taken.use() == null) {
      history.ran(read.use(execution), execution.isCapped(), taken.run(), execution.valuesHash());
    }
    if (!execution.options().learn()) {
      return;
    }
    Reason obstacle = SideJobs.lastingObstacle(execution, read);
    if (read == null || obstacle != null) {
      history.couldNotMeasure(Objects.requireNonNull(obstacle));
      Monitor.global().countNotMeasured(obstacle);
      if (obstacle == Reason.CATALOG_UNAVAILABLE) {
        defer(taken);
      } else if (read != null) {
        noteRefusal(execution, read, history);
      }
      return;
    }
    Use use = read.use(execution);
    // A recheck leaves the search to go on, and so does a first winner once it serves.
    if (measure(taken.in(use), use, read, statistics)) {
      measure(taken.in(use), use, read, statistics);
    }
  }

  /** Whether another job should follow at once. */
  private boolean measure(Sample sample, Use use, ParsedText read, StatisticsCollector statistics) {
    Assignment assignment =
        sample.history().assign(use, sample.run(), sample.execution().valuesHash());
    if (assignment == null) {
      return false;
    }
    Reason obstacle = side.obstacle();
    if (obstacle != null) {
      sample.history().couldNotMeasure(obstacle);
      defer(sample);
      return false;
    }
    SideJobs.Method method =
        assignment.purpose() == Assignment.Purpose.RECHECK
            ? Evaluator::recheck
            : Evaluator::evaluateInHaste;
    Optional<Findings> findings = side.run(sample, read, assignment, statistics, method);
    Findings.Ending ending = findings.map(Findings::ending).orElse(Findings.Ending.INTERRUPTED);
    histories.save(false);
    if (ending == Findings.Ending.INTERRUPTED) {
      defer(sample);
    }
    return assignment.purpose() == Assignment.Purpose.RECHECK
        ? ending == Findings.Ending.NOTHING_LEFT
        : ending == Findings.Ending.UNTIL_SEEN_AGAIN
            && assignment.standing().winner().isNative()
            && !findings.orElseThrow().standing().winner().isNative();
  }

  private void defer(Sample sample) {
    samples.offer(sample.deferredAt(System.nanoTime()));
  }
}
