package io.dpsub.advisor.learn;

import io.dpsub.advisor.history.Assignment;
import io.dpsub.advisor.history.Histories;
import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.advisor.history.StatementHistory;
import io.dpsub.advisor.history.Winner;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.advisor.statement.ParsedText;
import io.dpsub.advisor.statement.StatementReader;
import io.dpsub.advisor.store.Use;
import io.dpsub.pin.StoppableOriginal;
import io.dpsub.rewrite.Recipe;
import io.dpsub.stats.collect.StatisticsCollector;

/**
 * Looks for a plan beside a run that is taking long, and stops that run once it has one. The caller
 * then asks for advice again, and finds the winner.
 */
record Rescuer(Histories histories, StatementReader readings, SideJobs side) {
  void rescue(WatchedRun call, StatisticsCollector statistics) {
    Execution execution = call.describe();
    if (execution == null || SideJobs.lastingObstacle(execution, null) != null) {
      return;
    }
    StatementHistory history = histories.of(readings.id(execution), execution.text());
    if (!execution.options().learn() && history.savingNanos() == 0) {
      return;
    }
    long worthALook = history.rescueAfterNanos();
    if (call.elapsedNanos() < worthALook) {
      call.lookAgainAt(worthALook);
      return;
    }
    ParsedText read = Measurer.read(readings, execution, history, statistics);
    if (readings.cached(execution, statistics) == null) {
      call.lookAgainLater();
      return;
    }
    if (SideJobs.lastingObstacle(execution, read) != null
        || !read.statement().traits().harmlessCancel()
        || read.statement().traits().needsEqualAnswer()
        || call.hasEnded()) {
      return;
    }
    Use use = read.use(execution);
    if (stopsForWinner(call, execution, history, read, statistics)
        || !execution.options().learn()) {
      return;
    }
    long elapsed = call.elapsedNanos();
    Assignment assignment = history.assignRescue(use, elapsed, execution.valuesHash());
    if (assignment == null) {
      return;
    }
    Sample sample =
        new Sample(execution, ObservedRun.cutShort(Recipe.NATIVE, elapsed), history, use, 0, 0);
    if (side.obstacle() != null
        || side.run(sample, read, assignment, statistics, (e, job, in) -> e.rescue(job, in, call))
            .isEmpty()) {
      call.lookAgainLater();
      return;
    }
    stopsForWinner(call, execution, history, read, statistics);
    histories.save(false);
  }

  /** Says whether there is a winner for the call; it stops the call only if that saves time. */
  private static boolean stopsForWinner(
      WatchedRun call,
      Execution execution,
      StatementHistory history,
      ParsedText read,
      StatisticsCollector statistics) {
    Use use = read.use(execution);
    if (!(history.choose(use, execution.isCapped(), read.statement().traits())
        instanceof Winner winner)) {
      return false;
    }
    if (read.winner(winner.verdict(), use, execution).isEmpty()) {
      return true;
    }
    StoppableOriginal original = call.caller.original();
    if (!winner.overtakes(call.elapsedNanos())) {
      call.lookAgainLater();
    } else if (original.leavesTimeFor(winner.guard())) {
      var unused =
          statistics
              .submit(original::stop)
              .thenAccept(
                  stopped -> {
                    if (!stopped) {
                      call.lookAgainLater();
                    }
                  });
    }
    return true;
  }
}
