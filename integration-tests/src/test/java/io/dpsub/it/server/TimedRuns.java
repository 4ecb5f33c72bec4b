package io.dpsub.it.server;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.LastRun;
import io.dpsub.monitor.Monitor;
import io.dpsub.rewrite.Recipe;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;

/** Runs one statement on one connection for a benchmark, and times each run. */
public final class TimedRuns implements AutoCloseable {
  private static final int MOST_RUNS = 30;
  private static final int ROUNDS = 5;

  public final Connection connection;
  private final Statement statement;
  private final String sql;

  /** Of the last run: a sum that does not depend on the rows' order, or the update count. */
  public long answer;

  /** With a fetch size each run is a transaction that has begun, and so cannot be rescued. */
  public TimedRuns(String url, String sql, int fetchSize) throws SQLException {
    this.sql = sql;
    connection = DriverManager.getConnection(url);
    connection.setAutoCommit(fetchSize == 0);
    statement = connection.createStatement();
    statement.setFetchSize(fetchSize);
  }

  /** In milliseconds, until the last row is read. */
  public double run() throws SQLException {
    if (!connection.getAutoCommit()) {
      statement.execute("SELECT 1");
    }
    long start = System.nanoTime();
    answer =
        statement.execute(sql) ? checksum(statement.getResultSet()) : statement.getUpdateCount();
    double millis = (System.nanoTime() - start) / 1e6;
    if (!connection.getAutoCommit()) {
      connection.commit();
    }
    return millis;
  }

  public double median() throws SQLException {
    double[] times = new double[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      times[i] = run();
    }
    Arrays.sort(times);
    return times[ROUNDS / 2];
  }

  /**
   * Runs it, letting the evaluator finish in between, until nothing is left to measure. Gives the
   * first run that a winner served from its start, or 0.
   */
  public int learn() throws SQLException, InterruptedException {
    int first = 0;
    for (int number = 1; number <= MOST_RUNS; number++) {
      long rescues = Monitor.global().getRescues();
      run();
      awaitEvaluator();
      LastRun last = statement.unwrap(LastRun.class);
      boolean served = !last.recipe().isNative() && rescues == Monitor.global().getRescues();
      first = first == 0 && served ? number : first;
      if (first > 0 && last.settled()) {
        break;
      }
    }
    return first;
  }

  /** What answered the last run. */
  public Recipe recipe() throws SQLException {
    return statement.unwrap(LastRun.class).recipe();
  }

  public void awaitEvaluator() throws SQLException, InterruptedException {
    connection.unwrap(Advisor.class).awaitIdle(Duration.ofMinutes(10));
  }

  private static long checksum(ResultSet rows) throws SQLException {
    long sum = 0;
    int columns = rows.getMetaData().getColumnCount();
    while (rows.next()) {
      long row = 1;
      for (int column = 1; column <= columns; column++) {
        row = 31 * row + Objects.hashCode(rows.getString(column));
      }
      sum += row * row;
    }
    return sum;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
