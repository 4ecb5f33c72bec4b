package io.dpsub.it.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.LastRun;
import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.server.Learning;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.rewrite.Recipe;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A shard that goes away is the caller's error, and says nothing about a recipe. */
final class LostShardTest extends WithShards {
  private static final String SQL = ShardedSales.SELECTIVE;

  private static final String OPEN_GATE = "DROP VIEW sale; ALTER TABLE stored RENAME TO sale";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aShardThatStopsMidQueryGivesPgjdbcsErrorAndTheWinnerStays(boolean autocommit)
      throws Exception {
    sales.coordinator.execute("ANALYZE sale");
    try (Connection plain = sales.coordinator.connect();
        Connection dpsub = sales.coordinator.connectDpsub()) {
      Outcome answer = Outcome.of(plain, SQL).unordered();
      learnKeyArray(dpsub);
      // Nothing more is measured, so the two sleepers below are the two callers.
      try (Connection served = sales.coordinator.connectDpsub("dpsub.learn=false")) {
        // A run waits for its text to be read only as long as its winner saves.
        Outcome.of(served, "EXPLAIN DPSUB " + SQL);
        plain.setAutoCommit(autocommit);
        served.setAutoCommit(autocommit);
        Recipe winner = run(served);
        assertThat(winner.rules()).contains("push-keys");
        end(served);
        gate("(SELECT pg_sleep(600)) IS NOT NULL");
        DriverCounts before = DriverCounts.now();

        Future<Outcome> expected = start(plain);
        Future<Outcome> actual = start(served);
        awaitSleepers(2);
        servers.get(1).process().stop();
        try {
          assertThat(expected.get().failed()).isTrue();
          assertThat(state(actual.get())).isEqualTo(state(expected.get()));
          assertThat(Outcome.of(served, "SELECT 1")).isEqualTo(Outcome.of(plain, "SELECT 1"));
          end(plain);
          end(served);
          assertThat(Outcome.of(served, SQL))
              .isEqualTo(Outcome.of(plain, SQL))
              .matches(Outcome::failed);
          end(served);
          assertThat(before.since().rewritten()).isEqualTo(2);
          assertThat(before.since().fallbacks()).isZero();
        } finally {
          servers.get(1).process().resume();
        }

        sales.shards.get(1).execute(OPEN_GATE);
        assertThat(run(served)).isEqualTo(winner);
        assertThat(Outcome.of(served, SQL).unordered()).isEqualTo(answer);
      }
    }
  }

  @Test
  void aShardThatIsLostDuringAMeasurementRulesNoRecipeOut() throws Exception {
    sales.coordinator.execute("ANALYZE sale");
    TestDatabase shard = sales.shards.get(1);
    shard.execute("CREATE SEQUENCE losses");
    // The session ends under any query that carries keys, and only measurements send those.
    gate(
        """
        (SELECT CASE WHEN EXISTS (SELECT FROM pg_cursors WHERE statement LIKE '%ANY%')
          THEN pg_terminate_backend(pg_backend_pid() + 0 * nextval('public.losses')::int) ELSE true END)""");
    try (Connection dpsub = sales.coordinator.connectDpsub();
        Connection watcher = shard.connect()) {
      String lost = "SELECT 1 FROM losses WHERE last_value > 3";
      Learning.repeat(
          number -> {
            run(dpsub);
            return !Outcome.of(watcher, lost).rows().isEmpty();
          });
      assertThat(Outcome.of(watcher, lost).rows()).isNotEmpty();

      shard.execute(OPEN_GATE);
      learnKeyArray(dpsub);
    }
  }

  /** Makes the second shard evaluate a condition before it gives any row. */
  private void gate(String condition) throws SQLException {
    sales
        .shards
        .get(1)
        .execute(
            "ALTER TABLE sale RENAME TO stored; CREATE VIEW sale AS SELECT * FROM stored WHERE "
                + condition);
  }

  private void awaitSleepers(int count) throws Exception {
    String sql = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    try (Connection watcher = sales.shards.get(1).connect()) {
      while (!Outcome.of(watcher, sql).rows().equals(List.of(String.valueOf(count)))) {
        Thread.sleep(5);
      }
    }
  }

  private static void learnKeyArray(Connection dpsub) throws Exception {
    assertThat(Learning.repeat(number -> run(dpsub).rules().contains("push-keys")))
        .as("the key array serves")
        .isTrue();
  }

  /** Gives the recipe that answered, once the measurements that followed are over. */
  private static Recipe run(Connection dpsub) throws Exception {
    try (Statement statement = dpsub.createStatement()) {
      statement.execute(SQL);
      assertThat(dpsub.unwrap(Advisor.class).awaitIdle(Duration.ofMinutes(1))).isTrue();
      return statement.unwrap(LastRun.class).recipe();
    }
  }

  private static Future<Outcome> start(Connection connection) {
    FutureTask<Outcome> task = new FutureTask<>(() -> Outcome.of(connection, SQL));
    new Thread(task).start();
    return task;
  }

  /** The rest of the message quotes the remote query, which is the form's. */
  private static String state(Outcome outcome) {
    return outcome.error().split(" ", 2)[0];
  }

  private static void end(Connection connection) throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
    }
  }
}
