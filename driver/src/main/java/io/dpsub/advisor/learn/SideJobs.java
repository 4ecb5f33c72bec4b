package io.dpsub.advisor.learn;

import io.dpsub.advisor.history.Assignment;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.advisor.statement.ParsedText;
import io.dpsub.advisor.statement.StatementReader;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.evaluate.Evaluator;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Job;
import io.dpsub.evaluate.Tried;
import io.dpsub.evaluate.side.Admission;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.evaluate.side.SideConnection;
import io.dpsub.monitor.Monitor;
import io.dpsub.optimizer.Reading;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.collect.StatisticsCollector;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Has the evaluator do an assignment on one database's side connection, and files the findings. */
final class SideJobs {
  private static final org.slf4j.Logger LOG = org.slf4j.LoggerFactory.getLogger(SideJobs.class);

  /** A run holds a snapshot, and keeps the database's other statements waiting. */
  private static final Duration LONGEST_RUN = Duration.ofMinutes(10);

  /** One of the evaluator's methods. */
  interface Method {
    Findings run(Evaluator evaluator, Job job, MeasuringTransaction transaction);
  }

  private final Monitor monitor = Monitor.global();
  private final SideConnection side;
  private final Evaluator evaluator = new Evaluator(System::nanoTime, LONGEST_RUN);
  private volatile @Nullable MeasuringTransaction underWay;

  SideJobs(SideConnection side) {
    this.side = side;
  }

  /** Why this execution can never be measured, or null. */
  static @Nullable Reason lastingObstacle(Execution execution, @Nullable ParsedText read) {
    Reason obstacle = SideConnection.obstacle(execution.session(), execution.text().body());
    if (obstacle != null || read == null) {
      return obstacle;
    }
    Reading.Refused refusal = read.refusal(execution);
    if (refusal != null) {
      return refusal.reason();
    }
    return read.statement().traits().measurable() ? null : Reason.NOT_MEASURABLE;
  }

  /** Why nothing can be measured at the moment, or null. */
  @Nullable Reason obstacle() {
    return monitor.isEnabled() ? side.obstacle() : Reason.TURNED_OFF;
  }

  void stop() {
    MeasuringTransaction transaction = underWay;
    if (transaction != null) {
      transaction.stop(Reason.TURNED_OFF);
    }
  }

  /** Nothing if there was no side connection; the history then knows why. */
  Optional<Findings> run(
      Sample sample,
      ParsedText read,
      Assignment assignment,
      StatisticsCollector statistics,
      Method method) {
    Execution execution = sample.execution();
    Job job = job(sample, read, assignment, statistics);
    long start = System.nanoTime();
    Admission admission =
        side.begin(
            statistics,
            execution.session(),
            execution.text().body(),
            read.statement().tables(),
            monitor::isEnabled);
    if (admission instanceof Admission.Refused refused) {
      sample.history().couldNotMeasure(refused.reason());
      monitor.countNotMeasured(refused.reason());
      LOG.debug("Statement {} is not measured now: {}", read.id(), refused.reason());
      return Optional.empty();
    }
    try (MeasuringTransaction transaction = (MeasuringTransaction) admission) {
      long beginning = System.nanoTime() - start;
      underWay = transaction;
      Set<Tried> before = Set.copyOf(assignment.search().tried());
      Findings findings = method.run(evaluator, job, transaction);
      sample.history().measured(assignment, findings);
      sample.history().notes().measured(job, findings);
      count(read.id(), assignment, before, findings);
      Reason stopped = transaction.stopped();
      if (stopped != null) {
        // Otherwise a statement whose jobs are all stopped would go on connecting for nothing.
        sample.history().spend(assignment.use(), beginning);
        sample.history().couldNotMeasure(stopped);
        monitor.countNotMeasured(stopped);
      } else if (findings.ending() == Findings.Ending.INTERRUPTED && !sample.isDeferred()) {
        // The forms may rely on a catalog fact that is stale.
        statistics.invalidate();
      }
      return Optional.of(findings);
    } finally {
      underWay = null;
    }
  }

  private static Job job(
      Sample sample, ParsedText read, Assignment assignment, StatisticsCollector statistics) {
    Execution execution = sample.execution();
    return new Job(
        read.statement(),
        StatementReader.inputs(execution, statistics),
        execution.session().method(execution.options().pin()),
        execution.call(),
        assignment.standing(),
        sample.run().rows(),
        assignment.known(),
        assignment.rejected(),
        assignment.barred()::covers,
        assignment.search(),
        assignment.creditNanos(),
        assignment.seenAgain());
  }

  private void count(StatementId id, Assignment assignment, Set<Tried> before, Findings findings) {
    monitor.countMeasurement(findings.spentNanos());
    assignment.search().tried().stream()
        .filter(tried -> !before.contains(tried) && !tried.recipe().isNative())
        .forEach(tried -> monitor.countTrial(tried.result() == Tried.Result.OVERRAN));
    for (Findings.Difference difference : findings.differing()) {
      monitor.countDifferingAnswer();
      LOG.warn(
          difference.determined()
              ? "Plan {} of statement {} gave another answer on the side connection, and its like are barred: {}"
              : "Plan {} of statement {} gave another of the answers that SQL allows, so the statement is left alone: {}",
          difference.recipe().name(),
          id,
          difference.detail());
    }
    LOG.debug(
        "Statement {}, {}: {} on {} ms of credit took {} ms and ended as {}; {}",
        id,
        assignment.use(),
        assignment.purpose(),
        assignment.creditNanos() / 1_000_000,
        findings.spentNanos() / 1_000_000,
        findings.ending(),
        findings.standing());
  }
}
