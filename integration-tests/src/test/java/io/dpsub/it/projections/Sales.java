package io.dpsub.it.projections;

import static io.dpsub.it.jdbc.Queries.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.cli.console.Server;
import io.dpsub.it.cli.Invocation;
import io.dpsub.it.server.DatabaseAccess;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** A table of sales with a projection, and the comparison of the two. */
final class Sales {
  static final String COLUMNS =
      "(id int, shop int, kind varchar(8), qty int, price numeric(9, 2), loose numeric, note text)";

  static final String QUERY =
      "SELECT shop, kind, count(*), sum(qty), sum(qty * price), avg(loose) FROM sale GROUP BY 1, kind";

  static final String FROM_TABLE =
      "SELECT shop, kind, count(*), count(qty), sum(qty), sum(qty * price), count(loose), sum(loose) FROM sale GROUP BY 1, 2";

  static final String FROM_VIEW =
      "SELECT key1, key2, sum(weight), sum(count1), sum(sum1), sum(sum2), sum(count3), sum(sum3) FROM dpsub.sales GROUP BY 1, 2";

  /** Compares as text, which shows each number's scale. */
  static final String DIFFERENCES =
      "WITH t AS (SELECT r::text FROM ("
          + FROM_TABLE
          + ") r), v AS (SELECT r::text FROM ("
          + FROM_VIEW
          + ") r)"
          + " (SELECT 'lacks ' || r FROM (TABLE t EXCEPT TABLE v) d) UNION ALL (SELECT 'has ' || r FROM (TABLE v EXCEPT TABLE t) d)";

  static final String PARTITIONED =
      "CREATE TABLE sale "
          + COLUMNS
          + """
       PARTITION BY RANGE (id);
      CREATE TABLE sale_a PARTITION OF sale FOR VALUES FROM (MINVALUE) TO (100);
      CREATE TABLE sale_b PARTITION OF sale FOR VALUES FROM (100) TO (200) PARTITION BY HASH (id);
      CREATE TABLE sale_b0 PARTITION OF sale_b FOR VALUES WITH (MODULUS 2, REMAINDER 0);
      CREATE TABLE sale_b1 PARTITION OF sale_b FOR VALUES WITH (MODULUS 2, REMAINDER 1);
      CREATE TABLE sale_c PARTITION OF sale FOR VALUES FROM (200) TO (300);
      """;

  private Sales() {}

  static String rows(int from, int to) {
    return "SELECT i, i % 3, (ARRAY['a', 'b'])[i % 5], nullif(i % 7, 0), i / 4.0, i % 4, 'n' FROM generate_series("
        + from
        + ", "
        + to
        + ") i";
  }

  static Invocation command(DatabaseAccess as, String... arguments) {
    return Invocation.on(as.url(), as.stateDir(), "projections", arguments);
  }

  static StatisticsCollector statistics(DatabaseAccess as) {
    Server server = Server.of(as.url(), Map.of());
    return StatisticsCollector.open(
        server.access().identity(), server.access().source(), as.stateDir());
  }

  static void create(DatabaseAccess as, String name, String query) {
    Invocation created = command(as, "create", name, query);
    assertThat(created.exitCode()).as(created.err()).isZero();
  }

  static void assertExact(Connection connection) throws SQLException {
    assertThat(column(connection, DIFFERENCES)).isEmpty();
  }

  static void assertStale(Connection connection) {
    assertThatThrownBy(() -> column(connection, FROM_VIEW))
        .hasMessageContaining("projection sales is stale");
  }

  /** Fails on any warning, which is how a step reports its failure. */
  static void maintain(Connection connection) throws SQLException {
    try (Statement call = connection.createStatement()) {
      call.execute("CALL dpsub.maintain()");
      assertThat((Throwable) call.getWarnings()).isNull();
    }
  }
}
