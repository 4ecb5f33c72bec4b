package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Pairs.COUNT;
import static io.dpsub.it.advisor.Pairs.JOINS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advice;
import io.dpsub.advisor.Advice.LeaveAlone;
import io.dpsub.advisor.Advice.Original;
import io.dpsub.advisor.Advice.Rewrite;
import io.dpsub.advisor.Explanation;
import io.dpsub.advisor.Stage;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlwaysAdviceTest extends WithPairs {
  private static final String QUERY = COUNT + 100;

  @Test
  void aTextThatDiffersOnlyInCommentsIsNotPlannedAgain() {
    try (Caller caller = caller("always")) {
      Rewrite first = (Rewrite) caller.advise("/* trace 1 */ " + QUERY);
      List<Stage> stages = new ArrayList<>();
      Stage.observe(stages::add);
      Rewrite second = (Rewrite) caller.advise("/* trace 2 */ " + QUERY + " -- more");

      assertThat(second.sql()).isSameAs(first.sql());
      assertThat(stages).doesNotContain(Stage.ANALYSIS, Stage.SEARCH, Stage.REWRITE);
    }
  }

  @Test
  void aCommentOverridesTheMode() {
    try (Caller always = caller("always");
        Caller off = caller("off")) {
      assertThat(always.advise(QUERY)).isInstanceOf(Rewrite.class);
      assertThat(always.advise("/* dpsub:off */" + QUERY)).isEqualTo(alone(Reason.TURNED_OFF));
      assertThat(off.advise(QUERY)).isEqualTo(alone(Reason.TURNED_OFF));
      assertThat(off.advise("/* dpsub:always */" + QUERY)).isInstanceOf(Rewrite.class);
    }
  }

  @Test
  void veryDifferentValuesGetAnotherOrder() {
    String query = "SELECT count(*)" + JOINS + " WHERE a.id < ? AND b.id < ?";
    try (Caller caller = caller("always")) {
      RewrittenSql fewFirsts = sql(caller.advise(query, 3, 1900));
      assertThat(sql(caller.advise(query, 4, 1800))).isSameAs(fewFirsts);
      assertThat(sql(caller.advise(query, 1900, 3))).isNotEqualTo(fewFirsts);
    }
  }

  @Test
  void newStatisticsGetAnotherOrder() throws SQLException {
    try (Caller caller = caller("always")) {
      RewrittenSql before = sql(caller.advise(QUERY));
      database.execute(
          """
          DELETE FROM item WHERE id > 3;
          INSERT INTO pair SELECT g % 3, g % 3, 1 FROM generate_series(1, 5000) g;
          ANALYZE item, pair""");
      caller.advisor.invalidate();
      assertThat(sql(caller.advise(QUERY))).isNotEqualTo(before);
    }
  }

  @Test
  void aRowLimitNeedsAnOrder() {
    try (Caller caller = caller("always")) {
      caller.limitsRows = true;
      assertThat(caller.advise("SELECT a.id" + JOINS)).isEqualTo(alone(Reason.SHOWS_ROW_ORDER));
      assertThat(caller.advise("SELECT a.id" + JOINS + " ORDER BY 1")).isInstanceOf(Rewrite.class);
    }
  }

  @Test
  void aStreamedStatementMustNotBeAbleToRaise() {
    try (Caller caller = caller("always")) {
      caller.streamed = true;
      assertThat(caller.advise(QUERY)).isInstanceOf(Rewrite.class);
      assertThat(caller.advise(QUERY + " AND a.id / b.shelf > 0"))
          .isEqualTo(alone(Reason.STREAMED_AND_CAN_RAISE));
    }
  }

  @Test
  void anErrorFromARowRetiresThePlanForAllLiterals() {
    try (Caller caller = caller("always")) {
      fail(caller, "22012").completed(1);
      caller.advisor.invalidate();
      assertThat(caller.advise(COUNT + 101)).isEqualTo(alone(Reason.RETIRED_AFTER_ERROR));
      assertThat(explain(caller, QUERY).headline()).startsWith("unchanged: its rewrite raised");
    }
  }

  @Test
  void anErrorThatTheOriginalRaisesTooRetiresNothing() {
    try (Caller caller = caller("always")) {
      for (int i = 0; i < 3; i++) {
        fail(caller, "22012").abandoned();
      }
      assertThat(caller.advise(QUERY)).isInstanceOf(Rewrite.class);
    }
  }

  @Test
  void aStaleFactIsReadAgainAndOnlyAFailureAfterThatPausesThePlan() {
    try (Caller caller = caller("always")) {
      for (int i = 0; i < 3; i++) {
        fail(caller, "42703").completed(1);
        ((Rewrite) caller.advise(QUERY)).completed(1);
      }
      fail(caller, "42703").completed(1);
      fail(caller, "42703").completed(1);
      assertThat(caller.advise(QUERY)).isEqualTo(alone(Reason.RETIRED_AFTER_ERROR));
    }
  }

  @Test
  void theExplanationNamesTablesThatNeedAnalyze() throws SQLException {
    database.execute("CREATE TABLE fresh WITH (autovacuum_enabled = off) AS SELECT 1 AS id");
    try (Caller caller = caller("auto")) {
      List<String> lines =
          explain(caller, "SELECT 1" + JOINS + " LEFT JOIN fresh f ON f.id = a.id").lines();
      assertThat(lines.get(0)).isEqualTo("rewritten: 4 relations in 1 block");
      assertThat(lines.get(1)).startsWith("runs now: the original");
      assertThat(lines.get(2)).endsWith("run ANALYZE on public.fresh");
    }
  }

  private static Original fail(Caller caller, String sqlState) {
    return (Original) ((Rewrite) caller.advise(QUERY)).failed(sqlState);
  }

  private static Explanation explain(Caller caller, String sql) {
    return caller.advisor.explain(caller.execution(sql), caller.options);
  }

  private static RewrittenSql sql(Advice advice) {
    return ((Rewrite) advice).sql();
  }

  private static Advice alone(Reason reason) {
    return new LeaveAlone(reason);
  }
}
