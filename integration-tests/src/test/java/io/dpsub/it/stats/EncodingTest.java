package io.dpsub.it.stats;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestServer;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.Routine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A database in SQL_ASCII holds bytes that are not UTF-8, and will not send them as text. */
class EncodingTest extends StatisticsFixture {
  @BeforeEach
  void makeItSqlAscii() throws SQLException {
    try (Connection connection = TestServer.shared().connect();
        Statement statement = connection.createStatement()) {
      statement.execute("DROP DATABASE " + database.name());
      statement.execute(
          "CREATE DATABASE "
              + database.name()
              + " TEMPLATE template0 ENCODING 'SQL_ASCII' LOCALE 'C'");
    }
    // Each @ becomes a Latin-1 letter.
    database.execute(
        """
        DO $do$ BEGIN EXECUTE replace($sql$
          CREATE TABLE towns (id int PRIMARY KEY, name text, "cl@" int NOT NULL UNIQUE);
          INSERT INTO towns SELECT i, CASE WHEN i % 3 = 0 THEN 'N@mes' ELSE 'Köln' END, i FROM generate_series(1, 90) i;
          CREATE TABLE "r@gions" (town int REFERENCES towns ("cl@"));
          CREATE VIEW southern AS SELECT id FROM towns WHERE name = 'N@mes';
          CREATE TABLE secret (name text); ALTER TABLE secret ENABLE ROW LEVEL SECURITY;
          CREATE POLICY one ON secret USING (name = '@');
          CREATE DOMAIN known AS text CHECK (VALUE <> '@');
          CREATE FUNCTION remarked() RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT 1 -- d@j@';
          CREATE FUNCTION "al@a"() RETURNS int LANGUAGE sql VOLATILE AS 'SELECT 1';
          CREATE FUNCTION calling() RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT "al@a"()';
          ANALYZE towns$sql$, '@', chr(238)); END $do$""");
  }

  @Test
  void readsTheCatalog() {
    Catalog catalog = catalog(collector(database));
    assertThat(statistics(table(catalog, "towns"), "name").orElseThrow().commonValues())
        .containsExactly("Köln", "N\uFFFDmes");
    assertThat(table(catalog, "southern").viewDefinition()).contains("towns");
    assertThat(table(catalog, "secret").policies()).hasSize(1);
    assertThat(catalog.types(Set.of("known"))).containsKey("known");
    Map<String, Routine> functions = catalog.functions(Set.of("remarked", "calling"));
    assertThat(functions.get("remarked").mayReadTables()).isFalse();
    assertThat(functions.get("calling").mayReadTables()).isTrue();
  }

  @Test
  void theCommandsWork() throws IOException {
    Path queries =
        Files.writeString(
            database.stateDir().resolve("queries.sql"),
            "SELECT a.id FROM towns a, towns b, towns c WHERE a.id = b.id AND b.id = c.id AND c.name = 'Köln'");
    Run warm = run(database, "warm", "--sample", queries.toString());
    assertThat(warm.out()).as(warm.err()).contains("Sampled 90 rows of 1 table");
    Run stats = run(database, "stats", "towns");
    assertThat(stats.out()).as(stats.err()).contains("Köln");
  }
}
