package io.dpsub.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.server.DatabaseAccess;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;

/** A pgjdbc connection and a dpsub connection that get the same calls and must answer alike. */
final class Twins implements AutoCloseable {
  private static final int MAX_RUNS_TO_LEARN = 100;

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
    int inARow = 0;
    for (int run = 0; run < MAX_RUNS_TO_LEARN && inARow < 3; run++) {
      DriverCounts before = DriverCounts.now();
      assertThat(Outcome.of(dpsub, sql).unordered()).isEqualTo(expected);
      inARow = before.since().rewritten() > 0 ? inARow + 1 : 0;
      awaitLearning();
    }
    assertThat(start.since().rewritten()).as(start.since().toString()).isPositive();
    return expected;
  }

  static void awaitLearning() {
    try {
      assertThat(Advisor.awaitBackgroundWork(Duration.ofMinutes(1))).isTrue();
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
