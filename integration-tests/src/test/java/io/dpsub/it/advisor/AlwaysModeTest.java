package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Pairs.COUNT;
import static io.dpsub.it.advisor.Pairs.JOINS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.LastRun;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.rewrite.Recipe;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Mode always, and the comments that choose a mode. */
class AlwaysModeTest extends WithPairs {
  private static final String QUERY = COUNT + 100;

  @Test
  void aCommentOverridesTheMode() throws Exception {
    try (Connection always = database.connectDpsub("dpsub.mode=always");
        Connection off = database.connectDpsub("dpsub.mode=off")) {
      assertThat(recipe(always, QUERY).isNative()).isFalse();
      assertThat(recipe(always, "/* dpsub:off */" + QUERY).isNative()).isTrue();
      assertThat(recipe(off, QUERY).isNative()).isTrue();
      assertThat(recipe(off, QUERY + " -- DPSUB: always").isNative()).isFalse();
    }
    assertThat(store().list()).isEmpty();
  }

  @Test
  void aTextThatDiffersOnlyInCommentsIsNotReadAgain() throws Exception {
    try (Connection connection = database.connectDpsub("dpsub.mode=always")) {
      recipe(connection, "/* trace 1 */ " + QUERY);
      Advisor.awaitBackgroundWork(Duration.ofMinutes(1));
      double planning = MONITOR.getPlanningMillis();

      assertThat(recipe(connection, "/* trace 2 */ " + QUERY + " -- more").isNative()).isFalse();
      assertThat(MONITOR.getPlanningMillis()).isEqualTo(planning);
    }
  }

  @Test
  void veryDifferentValuesGetAnotherOrder() throws Exception {
    String query = "SELECT count(*)" + JOINS + " WHERE a.id < ? AND b.id < ?";
    try (Connection connection = database.connectDpsub("dpsub.mode=always")) {
      Recipe fewFirsts = recipe(connection, query, 3, 3400);
      assertThat(recipe(connection, query, 4, 3300)).isEqualTo(fewFirsts);
      assertThat(recipe(connection, query, 3400, 3)).isNotEqualTo(fewFirsts);
    }
  }

  @Test
  void newStatisticsGetAnotherOrder() throws Exception {
    try (Connection connection = database.connectDpsub("dpsub.mode=always");
        Statement statement = connection.createStatement()) {
      Recipe before = recipe(connection, QUERY);
      statement.execute(
          """
          DELETE FROM item WHERE id > 3;
          INSERT INTO pair SELECT g % 3, g % 3, 1 FROM generate_series(1, 5000) g;
          ANALYZE item, pair""");

      assertThat(recipe(connection, QUERY)).isNotEqualTo(before);
    }
  }

  @Test
  void aCapThatDropsUnorderedRowsGivesTheOriginals() throws Exception {
    String sql = "SELECT a.id" + JOINS;
    try (Connection connection = database.connectDpsub("dpsub.mode=always");
        Connection plain = database.connect()) {
      assertThat(Outcome.upTo(5, connection, sql)).isEqualTo(Outcome.upTo(5, plain, sql));
    }
  }

  @Test
  void aCatalogThatHangsLeavesTheCallItsTimeout() throws Exception {
    try (Connection connection = database.connectDpsub("dpsub.mode=always");
        Statement statement = connection.createStatement();
        Connection locker = lockTheDriversViewOfTheCatalog()) {
      statement.setQueryTimeout(4);

      assertThat(column(statement.executeQuery(QUERY))).containsExactly(99);
      assertThat(wasRewritten(statement)).isFalse();
      locker.rollback();
    }
  }

  @Test
  void aWaitForTheCatalogDoesNotEndAnIdleTransaction() throws Exception {
    try (Connection connection =
            database.connectDpsub(
                "dpsub.mode=always", "options=-c idle_in_transaction_session_timeout=3s");
        Statement statement = connection.createStatement();
        Connection locker = lockTheDriversViewOfTheCatalog()) {
      connection.setAutoCommit(false);
      statement.execute("INSERT INTO note VALUES (1)");

      assertThat(column(statement.executeQuery(QUERY))).containsExactly(99);
      connection.commit();
      assertThat(column(connection, "TABLE note")).containsExactly(1);
      locker.rollback();
    }
  }

  /** The server's own planner reads the table below this view. */
  private Connection lockTheDriversViewOfTheCatalog() throws SQLException {
    Connection locker = database.connect();
    locker.setAutoCommit(false);
    try (Statement statement = locker.createStatement()) {
      statement.execute("ALTER VIEW pg_catalog.pg_stats RENAME TO locked");
    }
    return locker;
  }

  private static Recipe recipe(Connection connection, String sql, int... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setInt(i + 1, values[i]);
      }
      statement.executeQuery();
      return statement.unwrap(LastRun.class).recipe();
    }
  }
}
