package io.dpsub.it.jdbc;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static io.dpsub.it.jdbc.Queries.isRewritten;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The driver knows what the names in a statement mean. In the schema "shy", region is a view with a
 * volatile function, so a join is rewritten only while that schema is not searched.
 */
class SessionTest {
  private static final String JOIN = Shop.join("r.id = 3");
  private TestDatabase database;
  private Connection connection;

  @BeforeEach
  void create() throws SQLException {
    database = Shop.create(TestServer.shared());
    database.execute(
        """
        CREATE SCHEMA shy;
        CREATE VIEW shy.region AS SELECT * FROM public.region WHERE random() < 2;
        CREATE VIEW shy.customer AS TABLE public.customer;
        CREATE VIEW shy.purchase AS TABLE public.purchase
        """);
    connection = database.connectDpsub(Wire.with("dpsub.mode=always", "dpsub.pin=settings"));
    assertThat(isRewritten(connection, JOIN)).isTrue();
  }

  @AfterEach
  void drop() throws SQLException {
    connection.close();
    database.close();
  }

  private boolean rewrittenAfter(String sql) throws SQLException {
    execute(connection, sql);
    return isRewritten(connection, JOIN);
  }

  @Test
  void followsTheSearchPathHoweverItIsSet() throws SQLException {
    assertThat(rewrittenAfter("/* tenant */ set Search_Path to shy")).isFalse();
    assertThat(rewrittenAfter("RESET search_path")).isTrue();
    assertThat(rewrittenAfter("SELECT set_config('search_path', 'shy', false)")).isFalse();
    assertThat(rewrittenAfter("DISCARD ALL")).isTrue();
    assertThat(rewrittenAfter("SET LOCAL search_path = shy")).isTrue();
    assertThat(rewrittenAfter("SELECT 1; SET SCHEMA 'shy'")).isFalse();
    connection.setSchema("public");
    assertThat(isRewritten(connection, JOIN)).isTrue();
    connection.setSchema("shy");
    assertThat(isRewritten(connection, JOIN)).isFalse();
    try (Connection other = database.connectDpsub("dpsub.mode=always", "currentSchema=shy")) {
      assertThat(isRewritten(other, JOIN)).isFalse();
    }
  }

  @Test
  void followsTheSearchPathThroughTransactions() throws SQLException {
    connection.setAutoCommit(false);
    assertThat(rewrittenAfter("SET LOCAL search_path = shy")).isFalse();
    connection.commit();
    assertThat(isRewritten(connection, JOIN)).isTrue();
    assertThat(rewrittenAfter("SET search_path = shy")).isFalse();
    connection.rollback();
    assertThat(isRewritten(connection, JOIN)).isTrue();
    Savepoint savepoint = connection.setSavepoint();
    assertThat(rewrittenAfter("SET search_path = shy")).isFalse();
    connection.rollback(savepoint);
    assertThat(isRewritten(connection, JOIN)).isTrue();
    execute(connection, "SET search_path = shy");
    assertThat(rewrittenAfter("COMMIT")).isFalse();
    execute(connection, "SET search_path = public");
    assertThat(rewrittenAfter("ROLLBACK")).isFalse();
  }

  @Test
  void aTenantCostsNoRoundTrip() throws SQLException {
    connection.setAutoCommit(false);
    List<Integer> trips = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      execute(connection, "SET LOCAL search_path = tenant" + i % 2 + ", public");
      execute(connection, "SELECT set_config('app.tenant', 'x', true)");
      int before = Wire.roundTrips();
      assertThat(isRewritten(connection, JOIN)).isTrue();
      trips.add(Wire.roundTrips() - before);
      connection.commit();
    }
    assertThat(trips).containsExactly(1, 1, 1, 1, 1, 1);
  }

  @Test
  void aTemporaryTableHidesTheOneWithStatistics() throws SQLException {
    assertThat(rewrittenAfter("CREATE TEMP TABLE regional (id int)")).isTrue();
    assertThat(rewrittenAfter("CREATE TEMP TABLE region AS TABLE region")).isFalse();
    assertThat(rewrittenAfter("DROP TABLE region")).isTrue();
    assertThat(rewrittenAfter("SELECT * INTO TEMP customer FROM customer")).isFalse();
    assertThat(rewrittenAfter("DISCARD TEMP")).isTrue();
    connection.setAutoCommit(false);
    assertThat(rewrittenAfter("CREATE TEMP TABLE region ON COMMIT DROP AS TABLE region")).isFalse();
    connection.commit();
    assertThat(isRewritten(connection, JOIN)).isTrue();
  }

  @Test
  void ddlIsSeenAtOnceAndAgainWhenItCommits() throws SQLException {
    assertThat(
            rewrittenAfter(
                "ALTER TABLE region RENAME TO area; CREATE VIEW region AS TABLE shy.region"))
        .isFalse();
    connection.setAutoCommit(false);
    assertThat(rewrittenAfter("DROP VIEW region; ALTER TABLE area RENAME TO region")).isFalse();
    connection.commit();
    assertThat(isRewritten(connection, JOIN)).isTrue();
  }

  @Test
  void analyzeRenewsTheStatistics() throws SQLException {
    List<String> before = column(connection, "EXPLAIN DPSUB " + JOIN);
    execute(connection, "DELETE FROM purchase WHERE id > 17");
    execute(connection, "ANALYZE purchase");
    List<String> after = column(connection, "EXPLAIN DPSUB " + JOIN);
    assertThat(after.subList(0, after.indexOf("Server's plan, held by settings:")))
        .isNotEqualTo(before.subList(0, before.indexOf("Server's plan, held by settings:")));
  }

  @Test
  void readsBackslashesAsTheServerDoes() throws SQLException {
    assumeTrue(TestServer.shared().majorVersion() < 19, "from 19 strings are always standard");
    String sql = Shop.join("r.name <> 'a\\' AND r.id = 4 --'\n AND r.id > 2");
    assertThat(column(connection, sql)).hasSize(10);
    execute(connection, "SET standard_conforming_strings = off");
    assertThat(column(connection, sql)).hasSize(180);
    assertThat(isRewritten(connection, sql)).isTrue();
  }
}
