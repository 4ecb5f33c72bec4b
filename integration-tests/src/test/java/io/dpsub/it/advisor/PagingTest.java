package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Pairs.JOINS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Cuts under ORDER BY in the default mode. Twenty rows share each shelf. */
class PagingTest extends WithPairs {
  private static final String BY_SHELF = "SELECT p.score" + JOINS + " ORDER BY a.shelf";

  @Test
  void pagingThroughTiesShowsTheRowsThatPgjdbcShows() throws Exception {
    try (Connection plain = database.connect("prepareThreshold=0");
        Connection connection = database.connectDpsub("prepareThreshold=0")) {
      assertThat(pages(connection, BY_SHELF)).isEqualTo(pages(plain, BY_SHELF));
    }
  }

  @Test
  void pagingInAnOrderWithoutTiesIsLearned() throws Exception {
    try (Connection connection = database.connectDpsub();
        PreparedStatement page =
            connection.prepareStatement(
                "SELECT p.score" + JOINS + " ORDER BY p.score LIMIT 2 OFFSET ?")) {
      learn(
          page,
          n -> {
            page.setInt(1, 2 * n);
            assertThat(column(page.executeQuery())).containsExactly(2 * n + 1, 2 * n + 2);
          });
    }
  }

  @Test
  void aTieThatRecursAtTheCutEndsTheWinnersService() throws Exception {
    String topThree = "SELECT b.id" + JOINS + " ORDER BY p.score DESC LIMIT 3";
    try (Connection plain = database.connect();
        Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      learn(
          statement,
          n -> assertThat(column(statement.executeQuery(topThree))).containsExactly(210, 209, 208));
      database.execute("UPDATE pair SET score = 500");
      List<Integer> expected = column(plain, topThree);
      long fallbacks = MONITOR.getFallbacks();

      for (int run = 0; run < 25; run++) {
        assertThat(column(statement.executeQuery(topThree))).isEqualTo(expected);
        assertThat(wasRewritten(statement)).isFalse();
      }
      assertThat(MONITOR.getFallbacks() - fallbacks).isBetween(1L, 21L);
    }
  }

  private static List<Integer> pages(Connection connection, String sql) throws Exception {
    List<Integer> rows = new ArrayList<>();
    try (PreparedStatement page = connection.prepareStatement(sql + " LIMIT 30 OFFSET ?")) {
      for (int offset = 0; offset < 200; offset += 30) {
        page.setInt(1, offset);
        rows.addAll(column(page.executeQuery()));
        Advisor.awaitBackgroundWork(Duration.ofMinutes(1));
      }
    }
    return rows;
  }
}
