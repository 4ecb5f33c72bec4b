package io.dpsub.it.pin;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.it.jdbc.Queries;
import io.dpsub.it.jdbc.Shop;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.Outcome;
import io.dpsub.sql.text.Reason;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inside a savepoint, a conflict with recovery would end the session. */
class StandbyTest {
  private static TestServer primary;
  private static TestServer standby;
  private static TestDatabase database;

  @BeforeAll
  static void start() throws Exception {
    primary = TestServer.own("max_standby_streaming_delay=0", "max_parallel_workers=0");
    database = Shop.create(primary);
    standby = primary.startStandby();
  }

  @AfterAll
  static void stop() throws IOException {
    if (primary != null) {
      standby.close();
      database.close();
      primary.close();
    }
  }

  private static Connection onStandby(String url) throws SQLException {
    return DriverManager.getConnection(
        url.replace(":" + database.port() + "/", ":" + standby.process().port() + "/"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aConflictWithRecoveryCanBeRetried(boolean underWay) throws Exception {
    // Recovery repeats its signal, and a late one ends the session, with pgjdbc too.
    boolean retried = false;
    for (int tries = 0; tries < 5 && !retried; tries++) {
      retried = isRetriedAfterConflict(underWay);
    }
    assertThat(retried).isTrue();
  }

  private static boolean isRetriedAfterConflict(boolean underWay) throws Exception {
    String endless =
        Shop.join(
            "r.id = 3 AND p.id < (SELECT count(*) FROM generate_series(1, 99999) a,"
                + " generate_series(1, 99999) b, generate_series(1, 99999) c WHERE a + b + c > 0)");
    try (Connection connection = onStandby(database.dpsubUrl("dpsub.mode=always"))) {
      assertThat(Queries.isRewritten(connection, Shop.join("r.id = 3"))).isTrue();
      connection.setAutoCommit(false);
      if (underWay) {
        execute(connection, "SELECT 1");
      }
      FutureTask<Boolean> conflict = new FutureTask<>(StandbyTest::lockOnceRunning);
      new Thread(conflict).start();
      assertThatThrownBy(() -> execute(connection, endless))
          .hasMessageStartingWith("ERROR: canceling statement due to conflict with recovery");
      conflict.get();
      try {
        connection.rollback();
        return column(connection, Shop.join("r.id = 3")).size() == 10;
      } catch (SQLException e) {
        if (!connection.isClosed()) {
          throw e;
        }
        return false;
      }
    }
  }

  private static boolean lockOnceRunning() throws Exception {
    try (Connection watcher = onStandby(database.url())) {
      String running =
          "SELECT pid FROM pg_stat_activity WHERE state = 'active' AND query LIKE '%99999%'"
              + " AND pid <> pg_backend_pid() AND query_start < now() - interval '0.2 s'";
      while (column(watcher, running).isEmpty()) {
        Thread.sleep(10);
      }
    }
    database.execute("BEGIN; LOCK region; INSERT INTO note (body) VALUES ('flushed'); COMMIT");
    return true;
  }

  @Test
  void insideATransactionNoFormIsSent() throws SQLException {
    try (Connection connection = onStandby(database.url())) {
      execute(connection, "BEGIN");
      assertThat(new TestCaller(connection, true).run(TestForm.of("SELECT 1").attempt()))
          .isEqualTo(new Outcome.Declined(Reason.STANDBY_TRANSACTION));
    }
  }
}
