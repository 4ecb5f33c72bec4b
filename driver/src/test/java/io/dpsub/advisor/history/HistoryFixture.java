package io.dpsub.advisor.history;

import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.Use;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Findings.Ending;
import io.dpsub.evaluate.Standing;
import io.dpsub.optimizer.Traits;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.SessionContext;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Plays the application and the evaluator to a history, on a clock that only the test moves. */
abstract class HistoryFixture {
  static final long MS = 1_000_000;
  static final Use PLAIN = new Use(1, false, false);
  static final Recipe FAST = Recipe.NATIVE.with(Setting.NO_NESTED_LOOPS);
  static final StatementText TEXT = StatementText.of("SELECT a FROM t WHERE b = 1", false, true);
  static final StatementId ID =
      new StatementId(Fingerprint.of(TEXT).digest(), SessionContext.LOGIN);

  final AtomicLong clock = new AtomicLong();
  StatementHistory history = new StatementHistory(StoredStatement.empty(ID, ""), clock::get);
  int values;
  long rows = 1;
  boolean warmingUp;
  Traits traits = new Traits(false, true, true, false, false, null);

  /** Runs whatever serves the use, and returns what is due after it. */
  final Assignment run(Use use, long millis) {
    Winner winner = winner(use);
    ObservedRun run =
        new ObservedRun(
            winner == null ? Recipe.NATIVE : winner.recipe(), millis * MS, true, rows, warmingUp);
    if (winner == null) {
      history.earn(run);
    } else {
      history.earn(run, winner, use);
    }
    history.ran(use, false, run, values);
    return history.assign(use, run, values);
  }

  final Assignment run(int times, long millis) {
    Assignment last = null;
    for (int i = 0; i < times; i++) {
      last = run(PLAIN, millis);
    }
    return last;
  }

  /** The original takes 100 ms, the winner 5 ms, and nothing is left to try. */
  final void learnWinner() {
    finds(run(PLAIN, 100), new Standing(FAST, 5 * MS, 100 * MS, true, true));
  }

  final void finds(Assignment assignment, Standing standing) {
    history.measured(
        assignment,
        new Findings(
            standing,
            new Findings.MeasuredForm("shape", rows),
            List.of(),
            50 * MS,
            0,
            Ending.NOTHING_LEFT));
  }

  /** Null if the original is to run. */
  final Winner winner(Use use) {
    return history.choose(use, false, traits) instanceof Winner winner ? winner : null;
  }

  final Reason whyOriginal() {
    return ((Choice.Original) history.choose(PLAIN, false, traits)).reason();
  }

  final Recipe serving(Use use) {
    Winner winner = winner(use);
    return winner == null ? Recipe.NATIVE : winner.recipe();
  }

  final void differs(Assignment assignment, Recipe loser, boolean determined) {
    List<Findings.Difference> differing = List.of(new Findings.Difference(loser, "", determined));
    history.measured(
        assignment,
        new Findings(assignment.standing(), null, differing, 0, 0, Ending.ANSWER_DIFFERED));
  }
}
