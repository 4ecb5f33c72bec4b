package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Pairs.COUNT;
import static io.dpsub.it.advisor.Pairs.ENDLESS;
import static io.dpsub.it.advisor.Pairs.JOINS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.it.server.TestRole;
import io.dpsub.monitor.Monitor;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.management.Attribute;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The default mode through the driver, on statements whose native plan is a hundred times slower.
 */
class LearningDriverTest extends WithPairs {
  @Test
  void aWinnerServesTextsWithOtherLiterals() throws Exception {
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      learn(
          statement,
          n ->
              assertThat(column(statement.executeQuery(COUNT + (100 + n))))
                  .containsExactly(99 + n));

      assertThat(runsNow(connection, COUNT + 100)).contains("a rewrite");
      assertThat(store().list()).singleElement().matches(StoredStatement::hasWinner);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"prepareThreshold=5", "prepareThreshold=0", "autosave=always"})
  void aWinnerInsideATransactionSeesAndKeepsPendingWrites(String setting) throws Exception {
    List<Integer> inserted = new ArrayList<>();
    try (Connection connection = database.connectDpsub(setting);
        Statement writes = connection.createStatement();
        PreparedStatement query =
            connection.prepareStatement("SELECT count(*)" + JOINS + " WHERE p.score > ?")) {
      connection.setAutoCommit(false);
      Run run =
          n -> {
            inserted.add(writes.executeUpdate("INSERT INTO pair VALUES (1, 11, 500)"));
            query.setInt(1, n);
            assertThat(column(query.executeQuery())).containsExactly(200 - n + inserted.size());
          };
      for (int round = 0; round < 8; round++) {
        learn(query, run);
      }
      connection.commit();
      assertThat(column(connection, "SELECT count(*) FROM pair"))
          .containsExactly(200 + inserted.size());
    }
  }

  @Test
  void aStatementThatIsOnlyEverStreamedIsLearned() throws Exception {
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute("INSERT INTO note VALUES (1)");
      statement.setFetchSize(7);
      learn(
          statement,
          n ->
              assertThat(column(statement.executeQuery("SELECT p.score" + JOINS)))
                  .hasSize(200)
                  .doesNotHaveDuplicates());

      assertThat(store().list().get(0).verdicts()).allMatch(verdict -> verdict.use().serial());
    }
  }

  @Test
  void aCapAboveTheAnswerDoesNotStandInTheWay() throws Exception {
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      statement.setMaxRows(2000);
      learn(
          statement,
          n -> assertThat(column(statement.executeQuery("SELECT p.score" + JOINS))).hasSize(200));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"INSERT INTO note ", "CREATE TABLE made AS "})
  void aWriteIsLearnedAndDoneOnceInEachRun(String head) throws Exception {
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement();
        Connection plain = database.connect()) {
      String target = head.contains("note") ? "note" : "made";
      learn(
          statement,
          n -> {
            database.execute("DELETE FROM note; DROP TABLE IF EXISTS made");
            assertThat(statement.executeUpdate(head + "SELECT p.score" + JOINS)).isEqualTo(200);
            assertThat(column(plain, "SELECT count(*) FROM " + target)).containsExactly(200);
          });
    }
  }

  @Test
  void aStatementThatKeepsHittingItsTimeoutInATransactionGetsAWinner() throws Exception {
    database.execute(ENDLESS);
    List<String> outcomes = new ArrayList<>();
    try (Connection connection = database.connectDpsub("options=-c statement_timeout=700");
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      learn(
          statement,
          n -> {
            statement.execute("INSERT INTO note VALUES (1)");
            try {
              outcomes.add(column(statement.executeQuery(COUNT + 100)).toString());
            } catch (SQLException e) {
              outcomes.add(e.getSQLState());
            }
            connection.rollback();
          });
    }
    assertThat(outcomes).startsWith("57014").endsWith("[99]");
  }

  @Test
  void aQuickStatementIsNeverParsedEvenBesideAStoredWinner() throws Exception {
    storeWinner(COUNT + 100, Duration.ofSeconds(1));
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      awaitIdle(connection);
      Advisor advisor = connection.unwrap(Advisor.class);

      assertThat(advisor.mayHaveWinner(COUNT + 5, false, true)).isTrue();
      assertThat(advisor.mayHaveWinner("SELECT count(*) FROM item a WHERE id = 5", false, true))
          .isFalse();
      assertThat(column(statement.executeQuery("SELECT count(*) FROM item a WHERE id = 5")))
          .containsExactly(1);
    }
  }

  @Test
  void withLearningOffNothingIsMeasuredAndAStoredWinnerServes() throws Exception {
    try (Connection connection = database.connectDpsub("dpsub.learn=false");
        Statement statement = connection.createStatement()) {
      for (int run = 0; run < 4; run++) {
        assertThat(column(statement.executeQuery(COUNT + 100))).containsExactly(99);
        awaitIdle(connection);
      }
      assertThat(store().list()).isEmpty();
      assertThat(runsNow(connection, COUNT + 100)).contains("dpsub.learn is false");

      storeWinner(COUNT + 100, Duration.ofSeconds(10));
      learn(
          statement,
          n -> assertThat(column(statement.executeQuery(COUNT + 100))).containsExactly(99));
    }
  }

  @Test
  void theMBeanCountsAndItsSwitchBeatsEveryMode() throws Exception {
    MONITOR.register();
    MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
    ObjectName name = new ObjectName(Monitor.NAME);
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      double side = (Double) beans.getAttribute(name, "SideConnectionMillis");
      long trials = (Long) beans.getAttribute(name, "Trials");
      learn(statement, n -> statement.executeQuery(COUNT + 100));
      assertThat((Double) beans.getAttribute(name, "SideConnectionMillis")).isGreaterThan(side);
      assertThat((Long) beans.getAttribute(name, "Trials")).isGreaterThan(trials);

      long rewritten = (Long) beans.getAttribute(name, "Rewritten");
      beans.setAttribute(name, new Attribute("Enabled", false));
      assertThat(column(connection, COUNT + 100)).containsExactly(99);
      assertThat(column(connection, "/* dpsub:always */ " + COUNT + 100)).containsExactly(99);
      assertThat(beans.getAttribute(name, "Rewritten")).isEqualTo(rewritten);
      assertThat(beans.getAttribute(name, "LeftAloneByReason").toString()).contains("TURNED_OFF");
    }
  }

  @Test
  void whyThereIsNoSideConnectionShows() throws Exception {
    TestRole role = database.createRole();
    database.execute(
        "GRANT SELECT ON item, pair TO public; ALTER ROLE " + role.name() + " CONNECTION LIMIT 4");
    try (Connection connection = role.connectDpsub()) {
      assertThat(column(connection, COUNT + 100)).containsExactly(99);
      awaitIdle(connection);

      assertThat(MONITOR.getSideConnectionObstacle()).startsWith("FEW_CONNECTION_SLOTS");
      assertThat(runsNow(connection, COUNT + 100))
          .contains("the original", "too few connection slots");
    }
  }
}
