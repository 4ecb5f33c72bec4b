package io.dpsub.it.advisor;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.sql.SQLException;

/**
 * A database in which the server keeps the written order, and queries whose written order makes
 * over a million rows that a good one never sees.
 */
final class Pairs {
  static final String JOINS =
      """
       FROM item a JOIN item b ON b.shelf = a.shelf
      JOIN pair p ON p.first = a.id AND p.second = b.id""";

  /** Followed by n up to 201, it gives n - 1. */
  static final String COUNT = "SELECT count(*)" + JOINS + " WHERE p.score < ";

  /** Makes the written order take many minutes, and changes no answer. */
  static final String ENDLESS =
      "INSERT INTO item SELECT g, 0 FROM generate_series(5000, 100000) g; ANALYZE item";

  /** It spends its time where a cancel would make it give NULL. */
  static final String SWALLOWING_FUNCTION =
      """
      CREATE FUNCTION swallowing(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$
      DECLARE spin int := 0;
      BEGIN
        WHILE spin < 40000 LOOP spin := spin + 1; END LOOP;
        RETURN n;
      EXCEPTION WHEN query_canceled THEN RETURN NULL;
      END $$""";

  /**
   * Adds rows that the written order drops at once, as they are on no shelf. An order that starts
   * with pair makes the square of their number. The statistics do not show them.
   */
  static String trapForTheWinner(int rows) {
    return """
        INSERT INTO item SELECT -1, NULL FROM generate_series(1, %1$d);
        INSERT INTO pair SELECT -1, -1, 1 FROM generate_series(1, %1$d)"""
        .formatted(rows);
  }

  private Pairs() {}

  static TestDatabase create() throws SQLException {
    return create(TestServer.shared());
  }

  static TestDatabase create(TestServer server) throws SQLException {
    TestDatabase database = server.createDatabase();
    database.execute(
        """
        CREATE TABLE item (id int, shelf int) WITH (autovacuum_enabled = off);
        INSERT INTO item SELECT g, g %% 10 FROM generate_series(1, 3500) g;
        CREATE TABLE pair WITH (autovacuum_enabled = off) AS
          SELECT g AS first, g + 10 AS second, g AS score FROM generate_series(1, 200) g;
        CREATE TABLE note (run int);
        ANALYZE item, pair;
        ALTER DATABASE %1$s SET join_collapse_limit = 1;
        ALTER DATABASE %1$s SET max_parallel_workers_per_gather = 0"""
            .formatted(database.name()));
    return database;
  }
}
