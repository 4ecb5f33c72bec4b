package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Pairs.COUNT;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.plans.PlansRun;
import io.dpsub.it.server.Learning;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** What {@code dpsub plans} tells of a driver's work, with no server to ask. */
class ReadablePlansTest extends WithPairs {
  /** Slow in any plan, and always by enough to be listed. */
  private static final String SLOW =
      "SELECT count(*) FROM item a, item b WHERE (a.id # b.id) % 7 = 0";

  @Test
  void aWinnersJoinsHaveTheirTablesNames() throws Exception {
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      String sql = COUNT + 100;
      await(
          () -> {
            column(statement.executeQuery(sql));
            awaitIdle(connection);
            return store().list().stream()
                    .flatMap(s -> s.recipes().stream())
                    .anyMatch(r -> !r.orders().isEmpty())
                && store().list().get(0).hasWinner();
          });
    }
    PlansRun files = PlansRun.onFiles(database);
    assertThat(files.plans("show", store().list().get(0).id().toString()))
        .containsPattern("\\((pair p JOIN item [ab]|item [ab] JOIN pair p)\\)")
        .doesNotContain("0=(", "No gain");
    assertThat(files.plans()).doesNotContain("did not gain");
  }

  @Test
  void aRefusalIsListedWithItsCause() throws Exception {
    awaitReason(SLOW + " AND random() < 2", 0, "left alone: a volatile function: random");
  }

  @Test
  void aTemporaryTableIsNamedAsTheObstacle() throws Exception {
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TEMP TABLE item AS TABLE public.item");
      awaitReason(statement, SLOW, "temporary table");
    }
  }

  @Test
  void aRowCapIsNamed() throws Exception {
    awaitReason(
        "SELECT a.shelf, a.id FROM item a, item b WHERE (a.id # b.id) % 7 = 0 ORDER BY 1",
        5, "setMaxRows cuts it");
  }

  @Test
  void aViewsTablesAreNotTooFew() throws Exception {
    database.execute(
        """
        CREATE VIEW wide AS SELECT sum(length(md5(repeat(a.id::text, 10000))))::int AS n
        FROM item a JOIN item b USING (id) JOIN item c USING (id)""");
    assertThat(awaitReason("SELECT n FROM wide", 0, "a join of 3 tables"))
        .doesNotContain("too few");
  }

  private String awaitReason(String sql, int maxRows, String reason) throws Exception {
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      statement.setMaxRows(maxRows);
      return awaitReason(statement, sql, reason);
    }
  }

  private String awaitReason(Statement statement, String sql, String reason) throws Exception {
    PlansRun files = PlansRun.onFiles(database);
    Learning.repeat(
        run -> {
          column(statement.executeQuery(sql));
          awaitIdle(statement.getConnection());
          return files.plans().contains(reason);
        });
    String listed = files.plans();
    assertThat(listed).contains("Statements that did not gain", reason);
    return listed;
  }
}
