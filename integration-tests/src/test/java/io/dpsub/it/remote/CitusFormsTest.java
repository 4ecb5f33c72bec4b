package io.dpsub.it.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.config.PinMethod;
import io.dpsub.evaluate.explain.PinnedExplain;
import io.dpsub.evaluate.explain.ServerPlan;
import io.dpsub.evaluate.explain.ShardRead;
import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Reading;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.Outcome.Failed;
import io.dpsub.pin.Outcome.Rows;
import io.dpsub.pin.Outcome.TooManyRows;
import io.dpsub.pin.Pin;
import io.dpsub.pin.PinnedQuery;
import io.dpsub.pin.RowBound;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.stats.Witness;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Forms and their pins on Citus, with nothing measured. */
final class CitusFormsTest extends WithCitus {
  private static final Recipe NO_LOOPS = Recipe.NATIVE.with(Setting.NO_NESTED_LOOPS);
  private static final String JOIN =
      "SELECT count(*) FROM team t JOIN fan f ON f.team = t.id WHERE t.id IN (1, 2, 3)";
  private static final String ON_WORKERS =
      "SELECT DISTINCT current_setting('enable_nestloop'), current_setting('work_mem') FROM team WHERE id > 0";

  @ParameterizedTest
  @CsvSource({"true, extended", "false, extended", "true, simple", "false, simple"})
  void settingsReachTheWorkersForTheFormAlone(boolean autocommit, String protocol)
      throws Exception {
    Pin pin = pin(read(JOIN), NO_LOOPS);
    try (Connection connection = application.connect("preferQueryMode=" + protocol)) {
      connection.setAutoCommit(autocommit);
      // In a transaction, the first run is its first statement, and the second has a savepoint.
      for (int run = 0; run < 2; run++) {
        assertThat(rows(connection, pin, ON_WORKERS)).containsExactly("off|4MB");
        assertThat(
                Outcome.of(
                        connection,
                        "SELECT current_setting('enable_nestloop'), current_setting('citus.propagate_set_commands')")
                    .rows())
            .containsExactly("on|none");
        assertThat(Outcome.of(connection, ON_WORKERS).rows()).containsExactly("on|4MB");
      }
    }
  }

  @Test
  void whatTheApplicationHasPassedOnStays() throws Exception {
    Pin pin = pin(read(JOIN), NO_LOOPS);
    try (Connection connection = application.connect()) {
      connection.setAutoCommit(false);
      connection
          .createStatement()
          .execute(
              "SET citus.propagate_set_commands = local; SET LOCAL enable_nestloop = off; SET LOCAL work_mem = '5MB'");
      assertThat(rows(connection, pin, ON_WORKERS)).containsExactly("off|5MB");
      assertThat(Outcome.of(connection, ON_WORKERS).rows()).containsExactly("off|5MB");
    }
  }

  @Test
  void plansDifferByWhatTheWorkersDo() throws Exception {
    try (Connection connection = application.connect()) {
      connection.setAutoCommit(false);
      connection
          .createStatement()
          .execute(
              "SET LOCAL citus.explain_all_tasks = on; SET LOCAL citus.explain_analyze_sort_method = 'taskId'");
      PinnedExplain explain = new PinnedExplain(connection, sql(JOIN), false, BoundValues.NONE);
      long time = Duration.ofMinutes(1).toNanos();
      ServerPlan plain = (ServerPlan) explain.plan(Pin.NONE, sql(JOIN), time);
      ServerPlan run = (ServerPlan) explain.analyze(Pin.NONE, sql(JOIN), time);
      assertThat(run.shape()).isEqualTo(plain.shape());
      assertThat(((ServerPlan) explain.plan(Pin.NONE, sql(JOIN + " AND f.age > 3"), time)).shape())
          .isNotEqualTo(plain.shape());
      assertThat(run.shardReads())
          .extracting(ShardRead::tables)
          .containsExactly(Set.of("team", "fan"));

      // Each task gives a count, whether or not it has found a row.
      assertThat(run.answersFromRows()).isTrue();
      String one = "SELECT count(*) FROM (SELECT id FROM fan WHERE id = %d GROUP BY id) g";
      assertThat(
              ((ServerPlan) explain.analyze(Pin.NONE, sql(JOIN + " AND f.age < 0"), time))
                  .answersFromRows())
          .isFalse();
      assertThat(
              ((ServerPlan) explain.analyze(Pin.NONE, sql(one.formatted(7)), time))
                  .answersFromRows())
          .isTrue();
      assertThat(
              ((ServerPlan) explain.analyze(Pin.NONE, sql(one.formatted(0)), time))
                  .answersFromRows())
          .isFalse();
    }
  }

  @Test
  void aFormFailsOnceItsTableIsDistributedOrCitusApproximates() throws Exception {
    owner.execute("CREATE TABLE later AS TABLE team");
    String sql = "SELECT count(*) FROM later a JOIN later b ON a.id = b.id";
    Pin local = pin(read(sql), NO_LOOPS);
    try (Connection connection = application.connect()) {
      assertThat(rows(connection, local, sql)).containsExactly("16");
      owner.execute("SELECT create_distributed_table('later', 'id')");
      assertThat(Witness.isStale(failure(connection, local, sql))).isTrue();

      Pin distributed = pin(read(sql), NO_LOOPS);
      assertThat(rows(connection, distributed, sql)).containsExactly("16");
      connection.createStatement().execute("SET citus.limit_clause_row_fetch_count = 10");
      assertThat(failure(connection, distributed, sql).getMessage())
          .contains("limit_clause_row_fetch_count");
    }
  }

  /** Each team has 500 fans, who are tied. */
  @ParameterizedTest
  @CsvSource({
    "LIMIT 500, false",
    "LIMIT 499, true",
    "LIMIT 500 OFFSET 500, false",
    "LIMIT 500 OFFSET 499, true"
  })
  void aTieAtTheEdgeOfAPageIsNoticed(String page, boolean tied) throws Exception {
    Form form =
        read("SELECT f.id FROM fan f JOIN team t ON t.id = f.team ORDER BY t.id " + page)
            .apply(NO_LOOPS, List.of(), 0)
            .orElseThrow();
    Pin pin = Pin.of(PinMethod.SETTINGS, form);
    RowBound bound = RowBound.of(pin, List.of(), 0, 0).orElseThrow();
    try (Connection connection = application.connect();
        PinnedQuery query = PinnedQuery.open(connection, pin, form.sql(), false, bound)) {
      assertThat(query.run(0, bound.mostInClient()))
          .isInstanceOf(tied ? TooManyRows.class : Rows.class);
    }
  }

  @Test
  void nothingIsRewrittenUnmeasured() throws Exception {
    assertThat(
            reading(
                "CREATE TABLE copied AS SELECT f.id, f.team FROM fan f JOIN team t ON t.id = f.team"))
        .isEqualTo(new Reading.Refused(Reason.DISTRIBUTED));
    try (Connection always = application.connectDpsub("dpsub.mode=always")) {
      DriverCounts before = DriverCounts.now();
      assertThat(
              Outcome.of(
                      always,
                      "SELECT count(*) FROM fan f, match m, team t WHERE f.team = t.id AND m.team = t.id AND t.id = 1")
                  .failed())
          .isFalse();
      assertThat(before.since().leftAlone()).containsOnlyKeys(Reason.DISTRIBUTED.name());
    }
  }

  @Test
  void notInSkipsItsTestsOnlyWhereNoNullCanBe() throws Exception {
    String sql = "SELECT t.id FROM team t WHERE t.id NOT IN (SELECT %s FROM match)";
    assertThat(antiJoin(sql.formatted("team"))).doesNotContain("NULL");
    assertThat(antiJoin(sql.formatted("id"))).contains("NULL");
    assertThat(
            antiJoin(
                "SELECT 1 FROM fan f LEFT JOIN team t ON t.id = f.age WHERE t.id NOT IN (SELECT team FROM match)"))
        .contains("NULL");
    try (Connection connection = application.connect()) {
      assertThat(Outcome.of(connection, antiJoin(sql.formatted("team"))).rows())
          .containsExactlyInAnyOrder("13", "14", "15", "16");
    }
  }

  private String antiJoin(String sql) throws IOException {
    Optimizable statement = read(sql);
    List<Step> steps =
        statement.next(List.of()).stream().filter(step -> step.rule().equals("not-in")).toList();
    return statement.unguarded(Recipe.NATIVE.withSteps(steps), List.of()).orElseThrow().text();
  }

  private static Pin pin(Optimizable statement, Recipe recipe) {
    return Pin.of(PinMethod.SETTINGS, statement.apply(recipe, List.of(), 0).orElseThrow());
  }

  private static RewrittenSql sql(String text) {
    return new RewrittenSql(text, List.of());
  }

  private static List<String> rows(Connection connection, Pin pin, String sql) throws SQLException {
    try (PinnedQuery query = PinnedQuery.open(connection, pin, sql(sql), false)) {
      Object outcome = query.run(0);
      assertThat(outcome).isInstanceOf(Rows.class);
      return Outcome.read(((Rows) outcome).rows()).rows();
    }
  }

  private static SQLException failure(Connection connection, Pin pin, String sql)
      throws SQLException {
    try (PinnedQuery query = PinnedQuery.open(connection, pin, sql(sql), false)) {
      return ((Failed) query.run(0)).cause();
    }
  }
}
