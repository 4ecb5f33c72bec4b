package io.dpsub.it.faults;

import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.monitor.Monitor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import javax.sql.DataSource;

/**
 * The slow statements of the {@link Soak}, which the driver learns, rescues and guards. They run
 * between writes, and some are streamed, capped, cancelled or timed out.
 */
final class SoakReports {
  private static final String TABLES =
      """
      CREATE TABLE item AS SELECT g AS id, g % 10 AS shelf FROM generate_series(1, 3000) g;
      CREATE TABLE pair AS SELECT g AS first, g + 10 AS second, g AS score FROM generate_series(1, 200) g;
      CREATE TABLE ledger (entry bigint);
      ANALYZE item, pair""";

  /** For a bound of n, the scores from 1 to n - 1. The written order makes 900,000 rows. */
  private static final String SCORES =
      """
      SELECT p.score FROM item a JOIN item %1$s ON %1$s.shelf = a.shelf
      JOIN pair p ON p.first = a.id AND p.second = %1$s.id WHERE p.score < ? ORDER BY 1""";

  /** A new statement comes every so many runs, so that learning never ends. */
  private static final int RUNS_PER_STATEMENT = 40;

  private final TestDatabase database;
  private final Queue<String> failures;
  private final AtomicLong runs = new AtomicLong();
  private final LongAdder committed = new LongAdder();
  private final LongAdder interrupted = new LongAdder();
  private final LongAdder killed = new LongAdder();

  SoakReports(TestDatabase database, Queue<String> failures) throws SQLException {
    this.database = database;
    this.failures = failures;
    database.execute(TABLES);
  }

  void runOne(DataSource pool) throws InterruptedException {
    long number = runs.incrementAndGet();
    SplittableRandom random = new SplittableRandom(number);
    int trouble = random.nextInt(12);
    try (Connection connection = pool.getConnection();
        Statement other = connection.createStatement()) {
      other.execute("SET join_collapse_limit = 1");
      connection.setAutoCommit(false);
      try {
        long written =
            random.nextBoolean() ? other.executeUpdate("INSERT INTO ledger VALUES (0)") : 0;
        if (trouble == 0) {
          other.execute("SET LOCAL statement_timeout = " + (1 + random.nextInt(100)));
        }
        written += report(connection, "b" + number / RUNS_PER_STATEMENT, random, trouble == 1);
        // A timeout or a late cancel could hit a commit, whose outcome would then be unknown.
        if (trouble > 2) {
          connection.commit();
          committed.add(written);
        }
      } catch (SQLException e) {
        if (trouble > 1 || !"57014".equals(e.getSQLState())) {
          throw e;
        }
        interrupted.increment();
      } finally {
        connection.rollback();
      }
    } catch (SQLException | RuntimeException e) {
      failures.add(e + " from report " + number);
    }
  }

  /** Gives the rows that it wrote. */
  private int report(Connection connection, String alias, SplittableRandom random, boolean cancel)
      throws SQLException, InterruptedException {
    int bound = 100 + random.nextInt(100);
    int kind = random.nextInt(4);
    String sql = (kind == 0 ? "INSERT INTO ledger " : "") + SCORES.formatted(alias);
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setInt(1, bound);
      statement.setFetchSize(kind == 1 ? 30 : 0);
      statement.setMaxRows(kind == 2 ? 50 : 0);
      Thread canceller = new Thread(cancelling(statement, cancel ? random.nextInt(80) : -1));
      canceller.start();
      try {
        if (kind == 0) {
          check(statement.executeUpdate() == bound - 1, sql);
          return bound - 1;
        }
        ResultSet rows = statement.executeQuery();
        int read = 0;
        while (rows.next()) {
          check(rows.getInt(1) == ++read, sql);
        }
        check(read == (kind == 2 ? 50 : bound - 1), sql);
        return 0;
      } finally {
        canceller.join();
      }
    }
  }

  private Runnable cancelling(Statement statement, int afterMillis) {
    return () -> {
      try {
        if (afterMillis >= 0) {
          Thread.sleep(afterMillis);
          statement.cancel();
        }
      } catch (SQLException | InterruptedException e) {
        failures.add(e + " from a cancel");
      }
    };
  }

  private void check(boolean right, String sql) {
    if (!right) {
      failures.add("a wrong answer to " + sql);
    }
  }

  /** Changes the reports' tables, or kills the driver's own connections. */
  void disturb(int second) throws SQLException {
    switch (second % 12) {
      case 3 -> database.execute("ALTER TABLE pair ADD remark text");
      case 9 -> database.execute("ALTER TABLE pair DROP remark");
      case 1, 6 -> {
        try (Connection connection = database.connect()) {
          String sql =
              "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name ILIKE '%dpsub%'";
          killed.add(Outcome.of(connection, sql).rows().size());
        }
      }
      default -> {}
    }
  }

  long lostOrExtraWrites() throws SQLException {
    try (Connection connection = database.connect()) {
      String stored = Outcome.of(connection, "SELECT count(*) FROM ledger").rows().get(0);
      return Math.abs(Long.parseLong(stored) - committed.sum());
    }
  }

  @Override
  public String toString() {
    Monitor monitor = Monitor.global();
    return "%s reports, %s cancelled or timed out, %s rows committed, %s of the driver's connections killed; %d trials, %d rescues, %d guards passed, %.0f ms saved; not measured: %s"
        .formatted(
            runs,
            interrupted,
            committed,
            killed,
            monitor.getTrials(),
            monitor.getRescues(),
            monitor.getGuardsPassed(),
            monitor.getTimeSavedMillis(),
            monitor.getNotMeasuredByReason());
  }
}
