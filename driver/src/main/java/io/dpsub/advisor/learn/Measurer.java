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
import org.jspecify.annotations.Nullable;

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
    // A winner that has stood its recheck, or lost it, leaves the search to go on.
    if (measure(taken.in(use), use, read, statistics) == Assignment.Purpose.RECHECK) {
      measure(taken.in(use), use, read, statistics);
    }
  }

  /** The purpose of the job, if one was done to its end. */
  private Assignment.@Nullable Purpose measure(
      Sample sample, Use use, ParsedText read, StatisticsCollector statistics) {
    Assignment assignment =
        sample.history().assign(use, sample.run(), sample.execution().valuesHash());
    if (assignment == null) {
      return null;
    }
    Reason obstacle = side.obstacle();
    if (obstacle != null) {
      sample.history().couldNotMeasure(obstacle);
      defer(sample);
      return null;
    }
    SideJobs.Method method =
        assignment.purpose() == Assignment.Purpose.RECHECK
            ? Evaluator::recheck
            : Evaluator::evaluate;
    Findings.Ending ending =
        side.run(sample, read, assignment, statistics, method)
            .map(Findings::ending)
            .orElse(Findings.Ending.INTERRUPTED);
    histories.save(false);
    if (ending == Findings.Ending.INTERRUPTED) {
      defer(sample);
    }
    return ending == Findings.Ending.NOTHING_LEFT ? assignment.purpose() : null;
  }

  private void defer(Sample sample) {
    samples.offer(sample.deferredAt(System.nanoTime()));
  }
}
