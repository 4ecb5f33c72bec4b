package io.dpsub.it.answers;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.server.DatabaseAccess;
import io.dpsub.it.server.Learning;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.monitor.Monitor;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/**
 * A database whose server keeps the written order, and a connection of each driver to it. Written
 * as {@link #JOINS}, the joins make 400,000 rows that a good order never sees.
 */
@Timeout(180)
abstract class BesidePgjdbc {
  /** Each of 40 orders has 5 lines, and 4 orders share a day. */
  static final String JOINS =
      """
       FROM orders o JOIN stock s ON s.depot = o.depot
      JOIN line l ON l.order_id = o.id AND l.stock_id = s.id\s""";

  @AutoClose final TestDatabase database = TestServer.shared().createDatabase();
  Connection plain;
  Connection dpsub;

  @BeforeEach
  final void createTables() throws SQLException {
    database.execute(
        """
        CREATE TABLE orders (id int PRIMARY KEY, depot int, day int) WITH (autovacuum_enabled = off);
        INSERT INTO orders SELECT g, g %% 10, g / 196 FROM generate_series(1, 2000) g;
        CREATE TABLE stock (id int PRIMARY KEY, depot int) WITH (autovacuum_enabled = off);
        INSERT INTO stock SELECT g, g %% 10 FROM generate_series(1, 2000) g;
        CREATE TABLE line (id int NOT NULL, order_id int, stock_id int) WITH (autovacuum_enabled = off);
        INSERT INTO line SELECT g, 49 * (1 + g %% 40), 49 * (1 + g %% 40) %% 10 + 10 * (1 + g * 37 %% 149) FROM generate_series(1, 200) g;
        CREATE UNIQUE INDEX line_id ON line (id);
        ANALYZE orders, stock, line;
        ALTER DATABASE %1$s SET join_collapse_limit = 1;
        ALTER DATABASE %1$s SET max_parallel_workers_per_gather = 0"""
            .formatted(database.name()));
  }

  @AfterEach
  final void disconnect() throws SQLException {
    for (Connection connection : new Connection[] {plain, dpsub}) {
      if (connection != null) {
        connection.close();
      }
    }
  }

  final void connect(String mode, String... parameters) throws SQLException {
    connect(database, mode, parameters);
  }

  final void connect(DatabaseAccess access, String mode, String... parameters) throws SQLException {
    plain = access.connect(parameters);
    dpsub =
        access.connectDpsub(
            Stream.concat(Stream.of("dpsub.mode=" + mode), Stream.of(parameters))
                .toArray(String[]::new));
  }

  final void executeOnBoth(String sql) throws SQLException {
    for (Connection connection : List.of(plain, dpsub)) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  /** Both drivers give this outcome, with the rows in the same order. */
  final Outcome agreed(Function<Connection, Outcome> call) {
    Outcome expected = call.apply(plain);
    assertThat(call.apply(dpsub)).isEqualTo(expected);
    return expected;
  }

  final Outcome agreed(String sql) {
    return agreed(connection -> Outcome.of(connection, sql));
  }

  final void assertOriginalAnswers(String sql) {
    DriverCounts before = DriverCounts.now();
    agreed(sql);
    DriverCounts counts = before.since();
    assertThat(counts.rewritten() - counts.fallbacks()).as(counts.toString()).isNotPositive();
  }

  /** Repeats a call until a rewrite answers it. */
  final void learn(Function<Connection, Outcome> call) throws Exception {
    Outcome expected = call.apply(plain);
    assertThat(expected.rows()).as(expected.error()).isNotEmpty();
    DriverCounts start = DriverCounts.now();
    boolean answered =
        Learning.repeat(
            run -> {
              DriverCounts before = DriverCounts.now();
              assertThat(call.apply(dpsub)).isEqualTo(expected);
              DriverCounts counts = before.since();
              awaitLearning(dpsub);
              return counts.rewritten() > 0 && counts.fallbacks() == 0;
            });
    assertThat(answered)
        .as("a rewrite answered: %s %s", start.since(), Monitor.global().getNotMeasuredByReason())
        .isTrue();
  }

  final void learn(String sql) throws Exception {
    learn(connection -> Outcome.of(connection, sql));
  }

  /** Repeats a check for as many runs as a statement like ours needs to get a winner. */
  final void whileLearning(Callable<?> check) throws Exception {
    for (int run = 0; run < 6; run++) {
      check.call();
      awaitLearning(dpsub);
    }
  }

  static void awaitLearning(Connection dpsub) throws Exception {
    assertThat(dpsub.unwrap(Advisor.class).awaitIdle(Duration.ofMinutes(1))).isTrue();
  }
}
