package io.dpsub.it.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.LastRun;
import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.server.Learning;
import io.dpsub.rewrite.Recipe;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** The driver learns on Citus, as a role without privileges. */
final class CitusLearningTest extends WithCitus {
  private static final String FAN_OUT =
      """
      SELECT t.id, count(DISTINCT f.id) AS fans, count(DISTINCT m.id) AS matches
      FROM team t JOIN league l ON l.id = t.league
        LEFT JOIN fan f ON f.team = t.id LEFT JOIN match m ON m.team = t.id
      WHERE l.id < ? GROUP BY t.id ORDER BY t.id DESC""";

  @Test
  void aRewriteWinsAndOutlivesAWorkerThatStopsMidQuery() throws Exception {
    try (Connection plain = application.connect();
        Connection dpsub = application.connectDpsub("prepareThreshold=0")) {
      Outcome answer = answer(plain);
      int logged = citus.node(0).log().length();
      assertThat(Learning.repeat(number -> run(dpsub).rules().contains("aggregate-first")))
          .isTrue();
      assertThat(answer(dpsub)).isEqualTo(answer);
      assertThat(citus.node(0).log().substring(logged))
          .doesNotContainPattern("ERROR: +(?!canceling)");
      run(dpsub);

      // Nothing more is measured, so those who wait below are the two callers.
      try (Connection served =
          application.connectDpsub("prepareThreshold=0", "dpsub.learn=false")) {
        Outcome.of(served, "EXPLAIN DPSUB " + FAN_OUT, List.of(9));
        Recipe winner = run(served);
        assertThat(winner.isNative()).isFalse();
        for (boolean autocommit : List.of(true, false)) {
          plain.setAutoCommit(autocommit);
          served.setAutoCommit(autocommit);
          loseAWorker(plain, served);
          assertThat(run(served)).isEqualTo(winner);
          assertThat(answer(served)).isEqualTo(answer);
          served.setAutoCommit(true);
        }
      }
    }
  }

  @Test
  void aFormThatCanRaiseStaysOutOfATransactionThatIsUnderWay() throws Exception {
    String divides = FAN_OUT.replace("l.id < ?", "100 / t.id < 9 * ?");
    try (Connection dpsub = application.connectDpsub("prepareThreshold=0")) {
      assertThat(Learning.repeat(number -> !run(dpsub, divides).isNative())).isTrue();
      dpsub.setAutoCommit(false);
      assertThat(run(dpsub, divides).isNative()).isFalse();
      assertThat(run(dpsub, divides).isNative()).isTrue();
    }
  }

  @Test
  void onANodeWithShardsNoFormBringsATransactionOfItsOwn() throws Exception {
    String zones = "SELECT DISTINCT current_setting('TimeZone') FROM fan";
    try (Connection dpsub =
        citus.application(1, application.stateDir()).connectDpsub("prepareThreshold=0")) {
      dpsub.createStatement().execute("SET TimeZone = 'Pacific/Chatham'");
      assertThat(Outcome.of(dpsub, zones).rows()).doesNotContain("Pacific/Chatham");
      dpsub.setAutoCommit(false);
      assertThat(Outcome.of(dpsub, zones).rows()).contains("Pacific/Chatham");

      assertThat(Learning.repeat(number -> !run(dpsub).isNative())).isTrue();
      dpsub.setAutoCommit(true);
      assertThat(run(dpsub).isNative()).isTrue();
    }
  }

  @Test
  void aPreparedStatementLearnsBesideALocalTable() throws Exception {
    owner.execute("CREATE TABLE wanted AS SELECT generate_series(1, 12) AS id; ANALYZE wanted");
    String mixed = FAN_OUT.replace("WHERE", "WHERE t.id IN (SELECT id FROM wanted) AND");
    try (Connection plain = application.connect();
        Connection dpsub = application.connectDpsub("prepareThreshold=1")) {
      assertThat(Learning.repeat(number -> !run(dpsub, mixed).isNative())).isTrue();
      for (int leagues : List.of(9, 2, 0)) {
        assertThat(Outcome.of(dpsub, mixed, List.of(leagues)))
            .isEqualTo(Outcome.of(plain, mixed, List.of(leagues)));
      }
    }
  }

  private void loseAWorker(Connection plain, Connection served) throws Exception {
    DriverCounts before = DriverCounts.now();
    try (Connection holder = citus.superuser(2).connect();
        Connection observer = citus.superuser(2).connect()) {
      holder.setAutoCommit(false);
      holder
          .createStatement()
          .execute(
              "SET citus.enable_manual_changes_to_shards = on; LOCK "
                  + Outcome.of(
                          holder,
                          "SELECT shard_name('league', shardid) FROM pg_dist_shard WHERE logicalrelid = 'league'::regclass")
                      .rows()
                      .get(0));
      FutureTask<Outcome> expected = start(plain);
      FutureTask<Outcome> actual = start(served);
      String callers =
          "SELECT count(DISTINCT application_name) FROM pg_stat_activity WHERE wait_event = 'relation'";
      while (!Outcome.of(observer, callers).rows().equals(List.of("2"))) {
        Thread.sleep(5);
      }
      // The waiting sessions end first, or the lock's release could let one finish.
      Outcome.of(
          observer,
          "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE wait_event = 'relation'");
      citus.node(2).stop();
      try {
        // Citus gives the first if it reads the worker's last message before the socket's end.
        assertThat(List.of(expected.get().error(), actual.get().error()))
            .allMatch(error -> error.matches("(?s)(57P01|08006) .*"));
        assertThat(Outcome.of(served, "SELECT 1")).isEqualTo(Outcome.of(plain, "SELECT 1"));
        end(plain, served);
        assertThat(answer(served)).isEqualTo(answer(plain)).matches(Outcome::failed);
        end(plain, served);
        assertThat(before.since().rewritten()).as("%s", before.since()).isEqualTo(2);
        assertThat(before.since().fallbacks()).isZero();
      } finally {
        citus.node(2).resume();
      }
    }
  }

  private static void end(Connection... connections) throws SQLException {
    for (Connection connection : connections) {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    }
  }

  private static FutureTask<Outcome> start(Connection connection) {
    FutureTask<Outcome> task = new FutureTask<>(() -> answer(connection));
    new Thread(task).start();
    return task;
  }

  private static Outcome answer(Connection connection) {
    return Outcome.of(connection, FAN_OUT, List.of(9));
  }

  private static Recipe run(Connection dpsub) throws Exception {
    return run(dpsub, FAN_OUT);
  }

  /** Gives the recipe that answered, once the measurements that followed are over. */
  private static Recipe run(Connection dpsub, String sql) throws Exception {
    try (PreparedStatement statement = dpsub.prepareStatement(sql)) {
      statement.setInt(1, 9);
      statement.execute();
      assertThat(dpsub.unwrap(Advisor.class).awaitIdle(Duration.ofMinutes(1))).isTrue();
      return statement.unwrap(LastRun.class).recipe();
    }
  }
}
