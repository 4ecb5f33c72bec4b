package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Pairs.COUNT;
import static io.dpsub.it.advisor.Pairs.JOINS;
import static io.dpsub.it.advisor.Pairs.trapForTheWinner;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.rewrite.Recipe;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plan files that another process has written. */
class StoredWinnerTest extends WithPairs {
  private static final Duration WORTH_ANY_WAIT = Duration.ofMinutes(1);
  private static final String ROWS = "SELECT p.score" + JOINS;

  /**
   * Prints the rows of a new JVM's first execution, and whether it or a later one was rewritten.
   */
  public static void main(String[] args) throws SQLException {
    try (Connection connection = DriverManager.getConnection(args[0]);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute("INSERT INTO note VALUES (1)");
      statement.setFetchSize(Integer.parseInt(args[1]));
      System.out.println(
          column(statement.executeQuery(ROWS)).size() + " " + wasRewritten(statement));
      for (int run = 0; run < 200 && !wasRewritten(statement); run++) {
        column(statement.executeQuery(ROWS));
      }
      System.out.println("later " + wasRewritten(statement));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "7"})
  void aNewJvmUsesItFromItsFirstRun(String fetchSize) throws Exception {
    storeWinner(ROWS, WORTH_ANY_WAIT);

    assertThat(
            NewJvm.run(
                StoredWinnerTest.class,
                List.of("-XX:TieredStopAtLevel=1"),
                database.dpsubUrl(),
                fetchSize))
        .endsWith("200 true", "later true");
  }

  @Test
  void aNewJvmDoesNotWaitForTheParserToSaveLess() throws Exception {
    storeWinner(ROWS, Duration.ofMillis(300));
    String url = database.dpsubUrl("dpsub.learn=false");
    List<String> options = List.of("-XX:TieredStopAtLevel=1");

    // If the application stalls at its start, the parser is loaded by the time of its first run.
    await(
        () -> {
          List<String> lines = NewJvm.run(StoredWinnerTest.class, options, url, "0");
          assertThat(lines).endsWith("later true").containsAnyOf("200 false", "200 true");
          return lines.contains("200 false");
        });
  }

  @Test
  void aRunningJvmNoticesTheFileAndThenItsEdits() throws Exception {
    try (Connection connection = database.connectDpsub("dpsub.learn=false");
        Statement statement = connection.createStatement()) {
      assertThat(isRewritten(statement)).isFalse();

      StatementId id = storeWinner(ROWS, WORTH_ANY_WAIT);
      await(() -> isRewritten(statement));

      Recipe winner = store().read(id).orElseThrow().verdicts().get(0).winner();
      store().update(id, stored -> stored.reject(winner).revised());
      await(() -> !isRewritten(statement));

      store().update(id, stored -> stored.pin(stored.verdicts().get(0), winner).revised());
      await(() -> isRewritten(statement));
      assertThat(runsNow(connection, ROWS)).contains("pinned");

      store().update(id, stored -> null);
      await(() -> !isRewritten(statement));
    }
  }

  @Test
  void aStatementPinnedToTheOriginalIsNotMeasured() throws Exception {
    StatementId id = storeWinner(ROWS, WORTH_ANY_WAIT);
    store().update(id, stored -> stored.pin(stored.verdicts().get(0), Recipe.NATIVE).revised());
    long trials = MONITOR.getTrials();
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      for (int run = 0; run < 3; run++) {
        assertThat(isRewritten(statement)).isFalse();
        awaitIdle(connection);
      }
    }
    assertThat(MONITOR.getTrials()).isEqualTo(trials);
  }

  @Test
  void aWinnerThatRaisesOnANewRowIsRetiredForGood() throws Exception {
    String unsafe = COUNT + "100 AND 1 / (p.score + a.id) = 0 AND 1 / (p.score + b.id) = 0";
    StatementId id = storeWinner(unsafe, WORTH_ANY_WAIT);
    // The written order drops the new item before it divides, since it is on no shelf.
    database.execute(trapForTheWinner(1));
    long fallbacks = MONITOR.getFallbacks();
    try (Connection connection = database.connectDpsub("dpsub.learn=false");
        Connection plain = database.connect()) {
      for (int run = 0; run < 3; run++) {
        assertThat(column(connection, unsafe)).isEqualTo(column(plain, unsafe));
      }
      awaitIdle(connection);
    }
    assertThat(MONITOR.getFallbacks()).isEqualTo(fallbacks + 1);
    assertThat(store().read(id).orElseThrow())
        .matches(stored -> !stored.hasWinner() && stored.retired().size() == 1);
  }

  @Test
  void whatWasTriedAndTheCreditOutlastTheJvm() throws Exception {
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      repeatUntil(
          statement,
          n ->
              isRewritten(statement) && !store().list().get(0).verdicts().get(0).tried().isEmpty());
    }

    StoredStatement stored = store().list().get(0);
    assertThat(stored.runs()).isPositive();
    assertThat(stored.creditNanos()).isNotZero();
    assertThat(stored.verdicts().get(0).tried()).isNotEmpty();
  }

  private static boolean isRewritten(Statement statement) throws SQLException {
    assertThat(column(statement.executeQuery(ROWS))).hasSize(200);
    return wasRewritten(statement);
  }
}
