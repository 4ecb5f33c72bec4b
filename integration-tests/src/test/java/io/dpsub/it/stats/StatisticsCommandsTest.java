package io.dpsub.it.stats;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestRole;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StatisticsCommandsTest extends StatisticsFixture {
  @BeforeEach
  void createTables() throws SQLException {
    database.execute(
        ITEMS
            + """
            CREATE SCHEMA sales;
            CREATE TABLE sales."Fresh; --" WITH (autovacuum_enabled = off) AS TABLE items;
            CREATE TABLE sales.grown WITH (autovacuum_enabled = off) AS TABLE items;
            ANALYZE sales.grown; INSERT INTO sales.grown TABLE items;
            CREATE VIEW sales.everything AS TABLE items; CREATE SEQUENCE sales.numbers""");
  }

  @Test
  void warmNamesMissingAndStaleStatisticsAndRenewsThem() {
    assertThat(run(database, "warm").out())
        .startsWith("Collected 4 tables")
        .contains("No statistics (1):\n  sales.Fresh; --", "Stale statistics (1):\n  sales.grown");
    assertThat(run(database, "warm", "--schema", "SAL?S", "--analyze").out())
        .startsWith("Collected 3 tables")
        .endsWith("Analyzed (2):\n  sales.Fresh; --\n  sales.grown\n");
    assertThat(table(catalog(collector(database, REFUSING)), "items").analyzed()).isTrue();
    assertThat(run(database, "warm", "--json", "-t", "sales.*").out())
        .contains("\"tables\": 3", "\"missing\": []");
  }

  @Test
  void warmAnalyzesAParentWhosePartitionsAloneHaveStatistics() throws SQLException {
    database.execute(
        """
        CREATE TABLE visits (day int) PARTITION BY RANGE (day);
        CREATE TABLE rest PARTITION OF visits DEFAULT;
        INSERT INTO visits SELECT generate_series(1, 100); ANALYZE rest""");
    assertThat(run(database, "warm", "-t", "visits", "--analyze").out())
        .endsWith("Analyzed (1):\n  public.visits\n");
    assertThat(run(database, "warm", "--json", "-t", "visits").out()).contains("\"missing\": []");
  }

  @Test
  void warmSaysWhatItCouldNotDo() throws SQLException {
    TestRole role = database.createRole();
    database.execute(
        "GRANT USAGE ON SCHEMA sales TO PUBLIC; GRANT SELECT ON ALL TABLES IN SCHEMA sales TO PUBLIC");
    try (Connection altering = uncommitted(database, "ALTER TABLE sales.grown ADD n int")) {
      Run warm = run(role, "warm", "--analyze");
      assertThat(warm.exitCode()).isEqualTo(1);
      assertThat(warm.out())
          .contains(
              "row security (1):\n  public.items",
              "locked for a change (1):\n  sales.grown",
              "ANALYZE failed (1):\n  sales.Fresh; --: ");
      altering.rollback();
    }
    Run mistyped = run(database, "warm", "--schema", "sails");
    assertThat(mistyped.exitCode()).isEqualTo(2);
    assertThat(mistyped.err()).hasLineCount(1).contains("--schema sails matches no table");
  }

  @Test
  void statsShowsEachColumn() {
    assertThat(run(database, "stats", "ITEMS").out())
        .isEqualTo(
            """
            public.items: about 1,000 rows in 5 pages

            column  type  width  bytes  distinct  nulls  low   high
            id      int4      4  4,000     1,000   0.0%  1     1000
            colour  text      4  3,000         2  25.0%  blue  red
            """);
    assertThat(run(database, "stats", "--json", "public.items").out())
        .contains("\"rows\": 1000", "\"nullFraction\": 0.25", "\"high\": \"1000\"");
    assertThat(run(database, "stats", "sales.\"Fresh; --\"").err()).contains("no statistics");
    assertThat(run(database, "stats", "sales.everything").out()).contains("is a view");
  }

  @Test
  void statsSortsByTheColumnsTypeAndRunsNoUsersCode() throws SQLException {
    database.execute(
        """
        CREATE TYPE size AS ENUM ('small', 'large'); CREATE DOMAIN amount AS numeric;
        CREATE TABLE typed (s size, a amount, x xid, j json);
        INSERT INTO typed VALUES ('small', 9, '1', '1'), ('large', 10, '1', '1');
        ANALYZE typed; ALTER DOMAIN amount ADD CHECK (1 / (VALUE - VALUE) = 0) NOT VALID""");
    Run stats = run(database, "stats", "typed");
    assertThat(stats.exitCode()).isZero();
    assertThat(stats.out()).containsPattern("small +large").containsPattern(" 9 +10\n");
  }

  @Test
  void statsExplainsAWrongName() {
    assertThat(run(database, "stats", "grown").err())
        .isEqualTo("dpsub: there is no table grown; did you mean \"sales\".\"grown\"?\n");
    assertThat(run(database, "stats", "a.b.c").exitCode()).isEqualTo(2);
  }
}
