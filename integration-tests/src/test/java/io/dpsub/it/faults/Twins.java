package io.dpsub.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.server.DatabaseAccess;
import io.dpsub.it.server.Learning;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A pgjdbc connection and a dpsub connection that get the same calls and must answer alike. */
final class Twins implements AutoCloseable {

  interface Call {
    void on(Connection connection) throws SQLException;
  }

  final Connection plain;
  final Connection dpsub;

  Twins(DatabaseAccess access, String mode) throws SQLException {
    this(access.url(), access.dpsubUrl("dpsub.mode=" + mode));
  }

  Twins(String url, String dpsubUrl) throws SQLException {
    plain = DriverManager.getConnection(url);
    dpsub = DriverManager.getConnection(dpsubUrl);
  }

  void both(Call call) throws SQLException {
    call.on(plain);
    call.on(dpsub);
  }

  void execute(String sql) throws SQLException {
    both(
        connection -> {
          try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
          }
        });
  }

  /** Runs the query, plain and prepared, and gives the outcome that both connections had. */
  Outcome agree(String sql) {
    Outcome expected = Outcome.of(plain, sql).unordered();
    assertThat(Outcome.of(dpsub, sql).unordered()).isEqualTo(expected);
    assertThat(Outcome.of(dpsub, sql, List.of()).unordered())
        .isEqualTo(Outcome.of(plain, sql, List.of()).unordered());
    return expected;
  }

  /** Repeats the query until the driver sends rewrites of it, so that a fault finds one in use. */
  Outcome learn(String sql) {
    Outcome expected = Outcome.of(plain, sql).unordered();
    assertThat(expected.rows()).as(expected.error()).isNotEmpty();
    DriverCounts start = DriverCounts.now();
    AtomicInteger lastOriginal = new AtomicInteger();
    Learning.repeat(
        run -> {
          DriverCounts before = DriverCounts.now();
          assertThat(Outcome.of(dpsub, sql).unordered()).isEqualTo(expected);
          if (before.since().rewritten() == 0) {
            lastOriginal.set(run);
          }
          awaitLearning();
          return run - lastOriginal.get() == 3;
        });
    assertThat(start.since().rewritten()).as(start.since().toString()).isPositive();
    return expected;
  }

  void awaitLearning() {
    try {
      assertThat(dpsub.unwrap(Advisor.class).awaitIdle(Duration.ofMinutes(1))).isTrue();
    } catch (SQLException e) {
      throw new AssertionError(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
  }

  /** Runs the query in a transaction that has written, and checks that the write is committed. */
  Outcome agreeAfterWrite(String sql) throws SQLException {
    int entries = Outcome.of(plain, "TABLE journal").rows().size();
    both(connection -> connection.setAutoCommit(false));
    execute("INSERT INTO journal VALUES (1)");
    Outcome outcome = agree(sql);
    both(outcome.failed() ? Connection::rollback : Connection::commit);
    both(connection -> connection.setAutoCommit(true));
    assertThat(Outcome.of(plain, "TABLE journal").rows())
        .hasSize(entries + (outcome.failed() ? 0 : 2));
    return outcome;
  }

  @Override
  public void close() throws SQLException {
    both(Connection::close);
  }
}
