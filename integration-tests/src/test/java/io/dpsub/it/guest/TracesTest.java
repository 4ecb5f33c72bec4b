package io.dpsub.it.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.evaluate.explain.Explained;
import io.dpsub.evaluate.explain.PinnedExplain;
import io.dpsub.evaluate.explain.ServerPlan;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.Pin;
import io.dpsub.sql.text.RewrittenSql;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What measuring leaves in the server's log and in its statistics. */
class TracesTest extends GuestFixture {
  private static final long AMPLE = Duration.ofMinutes(1).toNanos();

  @Test
  void aDeadlineOnAParallelPlanIsNotLogged() throws Exception {
    TestServer server =
        closing(TestServer.own("parallel_setup_cost=0", "min_parallel_table_scan_size=0"));
    TestDatabase database = database(server);
    database.execute("CREATE TABLE pages AS SELECT generate_series(1, 20000) AS id; ANALYZE pages");
    RewrittenSql endless =
        new RewrittenSql("SELECT count(*) FROM pages WHERE pg_sleep(id) IS NULL", List.of());
    Connection connection = measuring(database.url()).connection();
    assertThat(ask(connection, "EXPLAIN (FORMAT JSON) " + endless.text())).contains("Gather");
    assertThat(
            new PinnedExplain(connection, endless, false, BoundValues.NONE)
                .analyze(Pin.NONE, endless, 800_000_000))
        .isEqualTo(new Explained.Overran());
    assertThat(errorsInLog(server)).isEmpty();
  }

  @Test
  void noLiteralReachesPgStatStatements() throws Exception {
    TestDatabase database = database(TestServer.shared());
    database.execute(
        "CREATE EXTENSION pg_stat_statements; ALTER DATABASE %s SET pg_stat_statements.track = 'all'"
            .formatted(database.name()));
    RewrittenSql query =
        new RewrittenSql(
            "SELECT next FROM items WHERE id::text <> 'secret' AND id < ?", List.of(0));
    Connection connection = measuring(database.url()).connection();
    PinnedExplain explain = new PinnedExplain(connection, query, true, BoundValues.of(List.of(8)));
    assertThat(explain.plan(Pin.NONE, query, AMPLE)).isInstanceOf(ServerPlan.class);
    assertThat(((ServerPlan) explain.analyze(Pin.NONE, query, AMPLE)).root().rows()).isEqualTo(7);
    assertThat(explain.prepare(Pin.NONE, query, AMPLE, AMPLE).run()).isInstanceOf(ServerPlan.class);

    String kept =
        "SELECT string_agg(query, ' ') FROM pg_stat_statements JOIN pg_database d ON d.oid = dbid"
            + " WHERE datname = current_database()";
    assertThat(ask(closing(database.connect()), kept))
        .contains("next FROM items")
        .doesNotContain("secret");
  }

  /** A slow machine makes fewer looks in a second, never more. */
  @Test
  void theWatcherLooksOnceASecondUnlessARunIsLong() throws Exception {
    TestServer server = closing(TestServer.own("log_statement=all"));
    MeasuringTransaction transaction = measuring(database(server).url());
    int logged = server.process().log().length();
    long start = System.nanoTime();
    Thread.sleep(1500);
    String log = server.process().log().substring(logged);
    long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
    assertThat(log.lines().filter(line -> line.contains("pg_blocking_pids")).count())
        .isLessThanOrEqualTo(2 + seconds);
    assertThat(transaction.stopped()).isNull();
  }
}
