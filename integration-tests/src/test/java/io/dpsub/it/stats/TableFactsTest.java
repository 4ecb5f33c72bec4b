package io.dpsub.it.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dpsub.it.server.TestServer;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The facts of a table that answers depend on. */
class TableFactsTest extends StatisticsFixture {
  private final Catalog catalog = catalog(collector(database));

  @Test
  void aKeyRulesOutEveryTie() throws SQLException {
    database.execute(
        """
        CREATE EXTENSION citext; CREATE DOMAIN code AS varchar(9); CREATE TYPE mood AS ENUM ('sad');
        CREATE TABLE t (id int PRIMARY KEY, a int NOT NULL, b text NOT NULL, nullable int UNIQUE,
          late int NOT NULL UNIQUE DEFERRABLE, code code NOT NULL UNIQUE, mood mood NOT NULL UNIQUE,
          mail citext NOT NULL, login citext NOT NULL UNIQUE, UNIQUE (b, a) INCLUDE (nullable));
        CREATE UNIQUE INDEX ON t (a) WHERE a > 0;
        CREATE UNIQUE INDEX ON t (a, lower(b));
        CREATE UNIQUE INDEX ON t (b COLLATE "C");
        CREATE UNIQUE INDEX ON t (b text_pattern_ops);
        CREATE UNIQUE INDEX ON t (mail text_ops);
        CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE child () INHERITS (parent);
        CREATE TABLE whole (id int PRIMARY KEY, n int NOT NULL) PARTITION BY HASH (id);
        CREATE TABLE piece PARTITION OF whole FOR VALUES WITH (MODULUS 1, REMAINDER 0);
        CREATE UNIQUE INDEX unfinished ON ONLY whole (n, id)""");
    assertThat(keys("t")).containsExactlyInAnyOrder("id", "b a", "code", "mood", "login");
    assertThat(keys("parent")).isEmpty();
    assertThat(keys("whole")).containsExactly("id");
  }

  @Test
  void knowsVirtualColumnsAndUncheckedNotNulls() throws SQLException {
    assumeTrue(TestServer.shared().majorVersion() >= 18, "needs PostgreSQL 18");
    database.execute(
        """
        CREATE TABLE t (d int UNIQUE, share int GENERATED ALWAYS AS (100 / d) VIRTUAL,
          kept int GENERATED ALWAYS AS (d + 1) STORED);
        ALTER TABLE t ADD NOT NULL d NOT VALID""");
    assertThat(table(catalog, "t").columns())
        .extracting(Column::virtualExpression)
        .containsExactly(null, "(100 / d)", null);
    assertThat(keys("t")).isEmpty();
  }

  @Test
  void knowsNondeterministicCollations() throws SQLException {
    try (Connection connection = database.connect()) {
      assumeTrue(
          !ask(
                  connection,
                  "SELECT 1 FROM pg_collation WHERE collprovider = 'i' AND collname = 'und-x-icu'")
              .isEmpty(),
          "needs ICU");
    }
    database.execute(
        """
        CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
        CREATE TABLE t (a text COLLATE loose, b text COLLATE "C", c int)""");
    assertThat(table(catalog, "t").columns())
        .extracting(Column::nondeterministic)
        .containsExactly(true, false, false);
  }

  @Test
  void findsWrappersThroughChildren() throws SQLException {
    database.execute(
        """
        CREATE EXTENSION postgres_fdw; CREATE SERVER near FOREIGN DATA WRAPPER postgres_fdw;
        CREATE FOREIGN DATA WRAPPER billed; CREATE SERVER far FOREIGN DATA WRAPPER billed;
        CREATE TABLE local (n int);
        CREATE TABLE whole (n int) PARTITION BY LIST (n);
        CREATE FOREIGN TABLE piece PARTITION OF whole DEFAULT SERVER near;
        CREATE TABLE parent (n int);
        CREATE FOREIGN TABLE costly () INHERITS (parent) SERVER far;
        CREATE FOREIGN TABLE cheap () INHERITS (parent) SERVER near""");
    assertThat(
            Stream.of("local", "piece", "whole", "costly", "parent")
                .map(name -> table(catalog, name))
                .map(
                    table ->
                        table.foreign()
                            + " "
                            + table.foreignPartitions()
                            + " "
                            + table.insertable()))
        .containsExactly(
            "NONE false true",
            "POSTGRES_FDW false false",
            "POSTGRES_FDW true false",
            "OTHER false false",
            "OTHER true true");
  }

  @Test
  void anInsertMustDoNothingButWrite() throws SQLException {
    database.execute(
        """
        CREATE TABLE plain (id int PRIMARY KEY); CREATE TABLE referring (id int REFERENCES plain);
        CREATE VIEW shown AS TABLE plain;
        CREATE TABLE ruled (n int); CREATE RULE skip AS ON INSERT TO ruled DO INSTEAD NOTHING;
        CREATE TABLE whole (n int) PARTITION BY LIST (n); CREATE TABLE piece PARTITION OF whole DEFAULT;
        CREATE FUNCTION noted() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
        CREATE TRIGGER noting BEFORE INSERT ON piece FOR EACH ROW EXECUTE FUNCTION noted()""");
    assertThat(
            Stream.of("plain", "referring", "shown", "ruled", "whole", "piece")
                .filter(name -> table(catalog, name).insertable()))
        .containsExactly("plain", "referring");
  }

  private List<String> keys(String table) {
    return table(catalog, table).keys().stream()
        .map(key -> String.join(" ", key.columns()))
        .toList();
  }
}
