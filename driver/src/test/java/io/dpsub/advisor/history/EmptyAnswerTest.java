package io.dpsub.advisor.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.history.Assignment.Purpose;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Findings.Ending;
import io.dpsub.evaluate.Standing;
import io.dpsub.sql.text.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A winner that was learned on an empty answer. */
class EmptyAnswerTest extends HistoryFixture {
  @Test
  void aSearchDoesNotSpendWhatAComparisonIsWaitingFor() {
    rows = 0;
    Standing unknown = new Standing(FAST, 5 * MS, 100 * MS, true, false);
    Findings.MeasuredForm empty = new Findings.MeasuredForm("shape", 0);
    history.measured(
        run(PLAIN, 100),
        new Findings(unknown, empty, List.of(), 250 * MS, MS, Ending.OUT_OF_CREDIT));

    assertThat(run(PLAIN, 5)).isNull();
    assertThat(run(PLAIN, 5).purpose()).isEqualTo(Purpose.RECHECK);
  }

  @Test
  void aWinnerThatFindsNothingWaitsOnceTheOriginalHasOutgrownItsComparison() {
    rows = 0;
    finds(run(PLAIN, 100), new Standing(FAST, 5 * MS, 100 * MS, true, false));
    Standing overran = new Standing(FAST, 5 * MS, 600 * MS, false, false);

    history.measured(
        run(PLAIN, 5), new Findings(overran, null, List.of(), 600 * MS, 0, Ending.NOTHING_LEFT));

    assertThat(whyOriginal()).isEqualTo(Reason.ANSWER_NOT_COMPARED);
    finds(run(PLAIN, 900), new Standing(FAST, 5 * MS, 900 * MS, true, false));
    assertThat(serving(PLAIN)).isEqualTo(FAST);
  }
}
