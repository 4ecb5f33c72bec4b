package io.dpsub.it.evaluate;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.sql.SQLException;

/**
 * Tables on which the server keeps the written order, and a join whose written order makes 900,000
 * rows that a good one never sees.
 */
public final class Shelves {
  public static final String JOINS =
      " FROM item a JOIN item b ON b.shelf = a.shelf"
          + " JOIN pair p ON p.first = a.id AND p.second = b.id";

  public static final String COUNT = "SELECT count(*)" + JOINS + " WHERE p.score < ";

  private Shelves() {}

  public static TestDatabase create(TestServer server) throws SQLException {
    TestDatabase database = server.createDatabase();
    database.execute(
        """
        CREATE TABLE item AS SELECT g AS id, g %% 10 AS shelf, 'n' || g AS label
          FROM generate_series(1, 3000) g;
        CREATE TABLE pair AS SELECT g AS first, g + 10 AS second, g AS score
          FROM generate_series(1, 200) g;
        CREATE FUNCTION pinned() RETURNS boolean LANGUAGE sql STABLE
          AS 'SELECT current_setting(''jit'') = ''off''';
        ANALYZE item, pair;
        ALTER DATABASE %1$s SET join_collapse_limit = 1;
        ALTER DATABASE %1$s SET jit = on;
        ALTER DATABASE %1$s SET jit_above_cost = -1"""
            .formatted(database.name()));
    return database;
  }
}
