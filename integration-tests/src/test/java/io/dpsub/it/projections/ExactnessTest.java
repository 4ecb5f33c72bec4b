package io.dpsub.it.projections;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A projection is exact or unused, whatever happens to its table. */
class ExactnessTest extends WithSales {
  private static final String WRITES =
      "INSERT INTO sale SELECT * FROM sale LIMIT 3; UPDATE sale SET id = id + 1 WHERE id < 9; DELETE FROM sale WHERE id = 20";

  @Test
  void numbersKeepTheirNullsScalesAndSpecialValues() throws SQLException {
    plain();
    for (String write :
        List.of(
            "INSERT INTO sale (id, shop) VALUES (900, 9)",
            "INSERT INTO sale (id, shop, loose) VALUES (901, 9, 1.5), (902, 9, 2.000)",
            "DELETE FROM sale WHERE id = 902",
            "UPDATE sale SET loose = 1.50 WHERE id = 901",
            "INSERT INTO sale VALUES (903, 9, NULL, -2147483648, 'NaN', 'Infinity'), (904, 9, NULL, 1, 1, 'Infinity')",
            "INSERT INTO sale (id, shop, loose) VALUES (905, 9, '-Infinity')",
            "DELETE FROM sale WHERE id IN (903, 905)",
            "DELETE FROM sale WHERE id = 904",
            "DELETE FROM sale")) {
      run(write);
      assertExact();
      assertExactOnceMaintained();
    }
    assertThat(value("SELECT count(*) FROM dpsub.sales__rows")).isEqualTo("0");
  }

  @Test
  void anUpdateOfOtherColumnsWritesNothingAndNoRowTakesATransactionId() throws SQLException {
    plain();
    run("UPDATE sale SET note = 'other'");
    assertThat(value("SELECT count(*) FROM dpsub.sales__changes")).isEqualTo("0");
    run("UPDATE sale SET shop = shop + 1");
    assertThat(
            value("SELECT count(*) || ' ' || count(DISTINCT xmin::text) FROM dpsub.sales__changes"))
        .isEqualTo("500 1");
  }

  @Test
  void upkeepLeavesItFresh() throws SQLException {
    plain();
    run("CREATE INDEX ON sale (shop)");
    database.execute(
        "VACUUM (FREEZE, ANALYZE) sale, dpsub.sales__rows, dpsub.sales__state, pg_class, pg_attribute, pg_trigger, pg_proc");
    run("BEGIN; ALTER TABLE sale DISABLE TRIGGER USER; TRUNCATE sale; ROLLBACK");
    database.execute("SET session_replication_role = replica;" + WRITES);
    assertExact();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE sale DISABLE TRIGGER USER; DELETE FROM sale WHERE id < 5; ALTER TABLE sale ENABLE ALWAYS TRIGGER dpsub_projection_sales",
        "ALTER TABLE sale DISABLE TRIGGER USER",
        "DROP TRIGGER dpsub_projection_sales ON sale",
        "TRUNCATE sale",
        "TRUNCATE dpsub.sales__rows",
        "TRUNCATE dpsub.sales__changes",
        "DELETE FROM dpsub.sales__rows; DELETE FROM dpsub.sales__state",
        "INSERT INTO dpsub.sales__rows SELECT * FROM dpsub.sales__rows; INSERT INTO dpsub.sales__state SELECT * FROM dpsub.sales__state",
        "ALTER TABLE sale ALTER qty TYPE int USING qty + 1",
        "ALTER TABLE sale DROP qty, ADD qty int DEFAULT 4",
        "ALTER TABLE sale RENAME qty TO x; ALTER TABLE sale RENAME shop TO qty; ALTER TABLE sale RENAME x TO shop",
        "ALTER TABLE sale RENAME TO before; CREATE TABLE sale AS TABLE before LIMIT 50",
        "GRANT SELECT ON sale TO PUBLIC"
      })
  void whatItCannotFollowMakesItStaleEvenInAnOlderSnapshot(String change) throws SQLException {
    plain();
    try (Connection old = snapshot(owner)) {
      run(change);
      run(WRITES);
      Sales.assertStale(connection);
      if (change.matches("(DELETE|INSERT).*")) {
        Sales.assertExact(old);
      } else {
        Sales.assertStale(old);
      }
    }
    assertExactOnceMaintained();
    run(WRITES);
    assertExact();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      RENAME qty TO amount | RENAME amount TO qty | the column qty is gone
      DROP qty | ADD qty int | the column qty is gone
      ALTER qty TYPE text | ALTER qty TYPE int USING qty::int | another type
      ALTER kind TYPE text | ALTER kind TYPE varchar(8) | another type
      ALTER kind TYPE varchar(8) COLLATE "POSIX" | ALTER kind TYPE varchar(8) | another type
      SET UNLOGGED | SET LOGGED | unlogged
      ENABLE ROW LEVEL SECURITY | DISABLE ROW LEVEL SECURITY | row security
      """)
  void noMigrationAndNoWriteFails(String change, String back, String why) throws SQLException {
    plain();
    try (Connection old = snapshot(owner);
        Connection later = owner.connect()) {
      run(WRITES);
      run("ALTER TABLE sale " + change);
      execute(old, "INSERT INTO sale (id) VALUES (999); COMMIT");
      run(WRITES);
      execute(later, WRITES);
      Sales.assertStale(connection);
      assertThat(Sales.command(owner, "list").out()).contains("stale", why);
      run("ALTER TABLE sale " + back);
      assertExactOnceMaintained();
      // This session first planned the trigger while the table did not fit.
      execute(later, WRITES);
      run(WRITES);
      assertExact();
    }
    run("DROP TABLE sale");
    Sales.maintain(connection);
    assertThat(Sales.command(owner).out()).contains("the table does not exist");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP TABLE dpsub.sales__rows CASCADE",
        "DROP TABLE dpsub.sales__state CASCADE",
        "DROP TABLE dpsub.sales__changes CASCADE",
        "ALTER TABLE dpsub.sales__changes OWNER TO CURRENT_USER",
        "ALTER TABLE dpsub.sales__rows OWNER TO CURRENT_USER",
        "ALTER SCHEMA dpsub RENAME TO other",
        "DROP SCHEMA dpsub CASCADE"
      })
  void aScriptThatSweepsUpItsObjectsBreaksNoWrite(String change) throws SQLException {
    plain();
    run(WRITES);
    database.execute(change);
    run(WRITES);
    assertThatThrownBy(this::assertExact).isInstanceOf(SQLException.class);
  }

  @Test
  void anInheritanceChildMakesItStale() throws SQLException {
    plain();
    run("CREATE TABLE child () INHERITS (sale); INSERT INTO child " + Sales.rows(1, 5));
    Sales.maintain(connection);
    Sales.assertStale(connection);
  }

  @Test
  void aRenamedEnumLabelWaitsForTheWritersWhoUsedIt() throws SQLException {
    run(
        "CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE TABLE sale (m mood); INSERT INTO sale VALUES ('sad')");
    Sales.create(owner, "sales", "SELECT m, count(*) FROM sale GROUP BY m");
    String read = "SELECT key1 || weight FROM dpsub.sales";
    try (Connection writer = snapshot(owner)) {
      execute(writer, "INSERT INTO sale VALUES ('sad')");
      run("ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'");
      run("CALL dpsub.maintain()");
      assertThatThrownBy(() -> value(read)).hasMessageContaining("stale");
      writer.commit();
    }
    Sales.maintain(connection);
    assertThat(column(connection, read)).containsExactly("blue2");
  }

  @Test
  void aSessionThatWroteAnEnumFollowsItsReplacement() throws SQLException {
    run("CREATE TYPE mood AS ENUM ('sad', 'glad', 'bored'); CREATE TABLE sale (m mood)");
    Sales.create(owner, "sales", "SELECT m, count(*) FROM sale GROUP BY m");
    String writes = "INSERT INTO sale VALUES ('sad'); UPDATE sale SET m = 'glad'";
    run(writes);
    run(
        """
        ALTER TYPE mood RENAME TO former; CREATE TYPE mood AS ENUM ('sad', 'glad');
        ALTER TABLE sale ALTER m TYPE mood USING m::text::mood; DROP TYPE former""");
    run(writes);
    Sales.maintain(connection);
    run(writes);
    assertThat(column(connection, "SELECT key1 || sum(weight) FROM dpsub.sales GROUP BY key1"))
        .containsExactly("glad3");
  }

  @Test
  void partitionsAreCoveredOneByOne() throws SQLException {
    partitioned();
    String covered =
        "SELECT count(*) FILTER (WHERE covered) || '/' || count(*) FROM dpsub.sales__parts()";
    String builder = "SELECT writer FROM dpsub.sales__state WHERE part = 'sale_b0'::regclass";
    String built = value(builder);
    run("UPDATE sale SET id = id + 50 WHERE id < 240; INSERT INTO sale_b " + Sales.rows(100, 120));
    run("CREATE TABLE sale_d PARTITION OF sale DEFAULT; INSERT INTO sale " + Sales.rows(290, 320));
    run("TRUNCATE sale_b1; DROP TABLE sale_a; ALTER TABLE sale DETACH PARTITION sale_c");
    assertThat(value(covered)).isEqualTo("1/3");
    assertExact();
    assertExactOnceMaintained();
    assertThat(value(covered)).isEqualTo("3/3");
    assertThat(value("SELECT count(*) FROM pg_trigger WHERE tgrelid = 'sale_c'::regclass"))
        .isEqualTo("0");
    try (Connection old = snapshot(owner)) {
      run("ALTER TABLE sale ATTACH PARTITION sale_c FOR VALUES FROM (200) TO (300)");
      Sales.assertExact(old);
    }
    assertExactOnceMaintained();
    assertThat(value(builder)).isEqualTo(built);
  }

  @Test
  void aForeignPartitionIsReadRaw() throws SQLException {
    partitioned();
    database.execute(
        "CREATE EXTENSION file_fdw; CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;"
            + "CREATE FOREIGN TABLE sale_f PARTITION OF sale FOR VALUES FROM (300) TO (400) SERVER files OPTIONS (program 'echo 300,1,a,2,3,4,n', format 'csv')");
    assertExactOnceMaintained();
    assertThat(value("SELECT sum(weight) FROM dpsub.sales")).isEqualTo("251");
  }

  @Test
  void writersWaitNeitherForEachOtherNorForAMerge() throws SQLException {
    plain();
    try (Connection first = owner.connect();
        Connection second = owner.connect();
        Connection merger = owner.connect()) {
      run("UPDATE sale SET qty = 3");
      execute(merger, "BEGIN; SELECT dpsub.sales__maintain('merge')");
      for (Connection writer : List.of(first, second)) {
        execute(
            writer,
            "SET lock_timeout = 1; BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO sale "
                + Sales.rows(1, 1));
      }
      assertThatThrownBy(() -> run("SELECT dpsub.sales__maintain('merge')"))
          .hasMessageContaining("lock timeout");
      for (Connection each : List.of(merger, first, second)) {
        execute(each, "COMMIT");
        assertExact();
      }
    }
    assertThatThrownBy(() -> run("BEGIN ISOLATION LEVEL SERIALIZABLE;" + Sales.FROM_VIEW))
        .hasMessageContaining("SERIALIZABLE");
  }

  @Test
  void noWitnessIsRecordedByTheTransactionThatWroteIt() throws SQLException {
    plain();
    assertThatThrownBy(
            () ->
                run(
                    "TRUNCATE sale; SELECT dpsub.sales__maintain('build ' || 'sale'::regclass::oid)"))
        .hasMessageContaining("outside a transaction");
  }

  @Test
  void theSpaceOfABulkWriteIsGivenBack() throws SQLException {
    run("CREATE TABLE sale (k text)");
    Sales.create(owner, "sales", "SELECT k, count(*) FROM sale GROUP BY k");
    run("INSERT INTO sale SELECT repeat('x', 1900) FROM generate_series(1, 9000)");
    Sales.maintain(connection);
    assertThat(
            value(
                "SELECT pg_relation_size('dpsub.sales__rows') + pg_relation_size('dpsub.sales__changes') || ' ' || weight FROM dpsub.sales"))
        .isEqualTo("8192 9000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TRUNCATE sale", "DELETE FROM sale WHERE id IS NULL"})
  void sumsThatCannotBeMergedLeadToARebuild(String removal) throws SQLException {
    plain();
    run("INSERT INTO sale (loose) VALUES (9e131071), (9e131071);" + removal);
    assertExactOnceMaintained();
  }

  @Test
  void aKeyThatCannotBeComputedFailsNoWriteAndLeadsToARebuild() throws SQLException {
    run("CREATE TABLE sale (at timestamp); INSERT INTO sale VALUES ('2020-02-03')");
    Sales.create(owner, "sales", "SELECT count(*) FROM sale GROUP BY date_trunc('year', at)");
    run("INSERT INTO sale VALUES ('4714-11-24 BC'); UPDATE sale SET at = '2020-04-05'");
    Sales.maintain(connection);
    assertThat(column(connection, "SELECT key1 || ' ' || weight FROM dpsub.sales"))
        .containsExactly("2020-01-01 00:00:00 2");
  }

  @Test
  void noMigrationWaitsForAMergeOrForTheBuildOfAnotherPartition() throws SQLException {
    partitioned();
    run("TRUNCATE sale_b0; UPDATE sale SET qty = 1; SET lock_timeout = 1");
    try (Connection step = owner.connect()) {
      execute(step, "BEGIN; SELECT dpsub.sales__maintain('build ' || 'sale_b0'::regclass::oid)");
      run("DROP TABLE sale_a");
      execute(step, "COMMIT");
      execute(step, "BEGIN; SELECT dpsub.sales__maintain('merge')");
      run("ALTER TABLE sale ADD more int; RESET lock_timeout");
      execute(step, "COMMIT");
    }
    assertExactOnceMaintained();
  }

  @Test
  void aColumnThatIsOnlyCountedIsNotCopied() throws SQLException {
    run("CREATE TABLE sale (note text, doc json, k int)");
    Sales.create(
        owner,
        "sales",
        "SELECT count(note), count(k), sum(CASE WHEN doc IS NULL THEN k END) FROM sale");
    run(
        "INSERT INTO sale VALUES (repeat('x', 900), to_json(repeat('y', 900)), 1), (NULL, NULL, 2), ('z', NULL, 4)");
    run("UPDATE sale SET note = note || 'more'; DELETE FROM sale WHERE k = 4");
    assertThat(value("SELECT count(*) FROM dpsub.sales__changes c WHERE pg_column_size(c) < 99"))
        .isEqualTo("4");
    String sums = "SELECT concat_ws(' ', sum(count1), sum(count2), sum(sum3)) FROM dpsub.sales";
    assertThat(value(sums)).isEqualTo("1 2 2");
    Sales.maintain(connection);
    assertThat(value(sums)).isEqualTo("1 2 2");
  }

  @Test
  void whatIsLeftOfAPartWithoutItsStateIsNotCountedAndGoes() throws SQLException {
    partitioned();
    run("DROP TABLE sale_a; TRUNCATE dpsub.sales__state");
    for (String step : List.of("arm", "build")) {
      run("SELECT dpsub.sales__maintain('" + step + " ' || 'sale_c'::regclass::oid)");
    }
    assertExact();
    run("INSERT INTO dpsub.sales__changes (weight, part) VALUES (1, 1)");
    assertExact();
    assertExactOnceMaintained();
    assertThat(value("SELECT count(*) FROM dpsub.sales__changes")).isEqualTo("0");
  }
}
