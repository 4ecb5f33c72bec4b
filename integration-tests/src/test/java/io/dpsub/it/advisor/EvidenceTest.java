package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Pairs.COUNT;
import static io.dpsub.it.advisor.Pairs.JOINS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.sql.text.Reason;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What has to be known before a plan serves. */
class EvidenceTest extends WithPairs {
  private static final int RUNS_TO_LEARN = 6;

  @ParameterizedTest
  @ValueSource(strings = {"p.score", "count(*)", "coalesce(sum(p.score), 7)"})
  void aWriteThatWasLearnedOnNothingIsNotServedUntilItIsComparedOnRows(String item)
      throws Exception {
    // The estimates cannot tell that one kind never finds its second item.
    database.execute(
        "ALTER TABLE pair ADD kind int; UPDATE pair SET kind = score % 2, second = second + 1 - score % 2; ANALYZE pair");
    String sql = "INSERT INTO note SELECT " + item + JOINS + " WHERE p.kind =  ";
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      repeatUntil(
          statement,
          n -> {
            statement.executeUpdate(sql + 0);
            return store().list().stream().anyMatch(StoredStatement::hasWinner);
          });

      statement.executeUpdate(sql + 0);
      assertThat(wasRewritten(statement)).isFalse();
      awaitIdle(connection);
      assertThat(onlyVerdict().compared()).isFalse();

      statement.executeUpdate(sql + 1);
      assertThat(wasRewritten(statement)).isFalse();
      learn(statement, n -> statement.executeUpdate(sql + 1));
      assertThat(onlyVerdict().compared()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT DISTINCT ON (a.shelf) p.score %s ORDER BY a.shelf",
        "SELECT (array_agg(p.score ORDER BY a.shelf))[1] %s",
        "SELECT sum(p.score) OVER (ORDER BY a.shelf ROWS UNBOUNDED PRECEDING)::int %s ORDER BY 1"
      })
  void anAnswerThatTiesDecideNeverChanges(String template) throws Exception {
    database.execute("CREATE TABLE turned AS TABLE pair ORDER BY score DESC; ANALYZE turned");
    String sql = template.formatted(JOINS.replace("JOIN pair", "JOIN turned"));
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement();
        Connection plain = database.connect()) {
      List<Integer> expected = column(plain, sql);
      repeatUntil(
          statement,
          n -> {
            boolean decided =
                store().list().stream()
                    .anyMatch(
                        stored ->
                            stored.hasWinner() || stored.barred().all() == Reason.DEPENDS_ON_TIES);
            assertThat(column(statement.executeQuery(sql))).isEqualTo(expected);
            return decided && n >= RUNS_TO_LEARN;
          });
      assertThat(store().list()).hasSize(1);
    }
  }

  @Test
  void aKeyLookupThatWaitedOnceIsNeverMeasured() throws Exception {
    database.execute("ALTER TABLE pair ADD PRIMARY KEY (first)");
    try (Connection connection = database.connectDpsub();
        PreparedStatement lookup =
            connection.prepareStatement("SELECT score FROM pair WHERE first = ?")) {
      int pid = pid(connection);
      for (int run = 0; run < 500; run++) {
        lookup.setInt(1, run);
        lookup.executeQuery();
      }
      Future<?> stalled;
      try (Connection locker = lock("pair")) {
        lookup.setInt(1, 777);
        stalled = background.submit(() -> lookup.executeQuery());
        awaitRunning(pid, 60);
      }
      stalled.get();
      awaitIdle(connection);

      assertThat(store().list()).noneMatch(StoredStatement::hasWinner);
    }
  }

  @Test
  void withLearningOffAWinnerComesBackAfterItHasPassedItsGuard() throws Exception {
    storeWinner(COUNT + 100, Duration.ofMillis(100));
    try (Connection connection = database.connectDpsub("dpsub.learn=false");
        Statement statement = connection.createStatement()) {
      runsNow(connection, COUNT + 100);
      long passed = MONITOR.getGuardsPassed();
      database.execute(Pairs.trapForTheWinner(60_000));
      assertThat(column(statement.executeQuery(COUNT + 100))).containsExactly(99);
      assertThat(MONITOR.getGuardsPassed()).isEqualTo(passed + 1);

      database.execute("DELETE FROM item WHERE id < 0; DELETE FROM pair WHERE first < 0");
      learn(
          statement,
          n -> assertThat(column(statement.executeQuery(COUNT + 100))).containsExactly(99));
    }
  }

  private StoredVerdict onlyVerdict() {
    return store().list().get(0).verdicts().get(0);
  }
}
