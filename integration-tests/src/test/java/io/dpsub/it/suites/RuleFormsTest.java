package io.dpsub.it.suites;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.bench.LiveCatalog;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.outcome.RunnableForm;
import io.dpsub.it.outcome.SentQuery;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.facts.GiveUp;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the forms of rules owe to the original besides its rows. */
class RuleFormsTest {
  @AutoClose private final TestDatabase database = TestServer.shared().createDatabase();
  @AutoClose private Connection plain;
  @AutoClose private Connection dpsub;

  @BeforeEach
  void createTables() throws SQLException {
    database.execute(
        "CREATE TABLE bill (id int, due numeric(12, 2), late int); CREATE TABLE fee (bill int, amount int)");
    plain = database.connect();
    dpsub = database.connectDpsub("dpsub.mode=always");
  }

  private List<RunnableForm> ruled(String sql) throws SQLException {
    List<RunnableForm> forms =
        RunnableForm.listed(dpsub, SentQuery.plain(sql)).stream()
            .filter(form -> !form.rules().isEmpty())
            .toList();
    assertThat(forms).isNotEmpty();
    return forms;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM bill WHERE id NOT IN (SELECT bill FROM fee WHERE late = 1)",
        "SELECT id % 2 AS half, count(*) FROM bill JOIN fee ON bill = id GROUP BY half",
        "SELECT * FROM bill JOIN fee ON bill = id WHERE due = 1 OR amount = 1",
        "SELECT 1 FROM bill b WHERE id NOT IN (SELECT bill FROM fee WHERE b IS NOT NULL)"
      })
  void aFormFailsOnceANewColumnWouldChangeWhatTheOriginalMeans(String sql) throws SQLException {
    List<RunnableForm> forms = ruled(sql);
    assertThat(forms).allSatisfy(form -> assertThat(form.on(plain).error()).isEmpty());
    database.execute("ALTER TABLE fee ADD late int, ADD half int, ADD b int");
    assertThat(forms).extracting(form -> form.on(plain)).allMatch(Outcome::failed);
  }

  @Test
  void aNewTableHasTheOriginalsModifiers() throws SQLException {
    String sql =
        "CREATE TABLE owed AS SELECT due, (SELECT sum(amount)::numeric(12, 2) FROM fee WHERE bill = id GROUP BY bill) FROM bill WHERE late = 1 OR id IN (SELECT bill FROM fee)";
    for (RunnableForm form : ruled(sql)) {
      database.execute(form.query().sql());
      Outcome types =
          SentQuery.plain(
                  "SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'owed'::regclass AND attnum > 0")
              .on(plain);
      assertThat(types.rows()).as("%s", form).containsExactly("numeric(12,2)", "numeric(12,2)");
      database.execute("DROP TABLE owed");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "drop-join | SELECT DISTINCT id FROM bill LEFT JOIN fee ON bill = id",
        "drop-sort | SELECT count(*) FROM (SELECT amount FROM fee ORDER BY bill) s",
        "merge-derived | WITH s AS (SELECT f.bill, g.amount FROM fee f, fee g) SELECT id FROM bill, s WHERE amount = id",
        "subquery-to-exists | SELECT id FROM bill WHERE id = 1 OR EXISTS (SELECT * FROM fee WHERE amount = id)"
      })
  void whatARuleDropsStillNeedsItsPrivileges(String rule, String sql) throws Exception {
    database.execute(
        "GRANT SELECT (id) ON bill TO pg_monitor; GRANT SELECT (amount) ON fee TO pg_monitor");
    List<RunnableForm> forms = guarded(sql);
    assertThat(forms).anyMatch(form -> form.rules().contains(rule));

    SentQuery.plain("SELECT set_config('role', 'pg_monitor', false)").on(plain);
    assertThat(forms)
        .allSatisfy(form -> assertThat(form.on(plain).error()).contains("permission denied"));

    database.execute("GRANT SELECT ON fee TO pg_monitor");

    assertThat(forms).extracting(form -> form.on(plain)).noneMatch(Outcome::failed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT DISTINCT id FROM keyed | CREATE TABLE heir () INHERITS (keyed)",
        "SELECT DISTINCT id FROM keyed | ALTER TABLE keyed ALTER id DROP NOT NULL",
        "SELECT b.n FROM keyed a JOIN keyed b ON b.id = a.id | DROP INDEX keyed_id",
        "SELECT n FROM keyed ORDER BY n NULLS FIRST | ALTER TABLE keyed ALTER n DROP NOT NULL",
        "SELECT n FROM keyed ORDER BY n NULLS FIRST | CREATE TABLE heir () INHERITS (keyed)",
        "SELECT id FROM keyed WHERE id < 1.5 | ALTER TABLE keyed ALTER id TYPE numeric"
      })
  void aFormFailsOnceTheFactThatItRestsOnIsGone(String sql, String change) throws Exception {
    database.execute(
        "CREATE TABLE keyed (id int NOT NULL, n int NOT NULL); CREATE UNIQUE INDEX keyed_id ON keyed (id)");
    List<RunnableForm> forms = guarded(sql);
    assertThat(forms).extracting(form -> form.on(plain)).noneMatch(Outcome::failed);

    database.execute(change);

    assertThat(forms).extracting(form -> form.on(plain)).allMatch(Outcome::failed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "drop-join | SELECT DISTINCT id FROM bill LEFT JOIN fee ON bill = secret(id, 1)",
        "drop-join | SELECT DISTINCT id FROM bill LEFT JOIN fee ON bill = id ### 1",
        "drop-sort | SELECT count(*) FROM (SELECT amount FROM fee ORDER BY secret(bill, 1)) s",
        "inline-cte | WITH s AS (SELECT bill, secret(amount, 1) FROM fee) SELECT a.bill FROM s a, s b WHERE a.bill = b.bill"
      })
  void aCallThatARuleDropsStillNeedsItsPrivilege(String rule, String sql) throws Exception {
    database.execute(
        """
        CREATE FUNCTION secret(int, int) RETURNS int IMMUTABLE RETURN $1 + $2;
        CREATE OPERATOR ### (FUNCTION = secret, LEFTARG = int, RIGHTARG = int);
        REVOKE EXECUTE ON FUNCTION secret FROM PUBLIC;
        GRANT EXECUTE ON FUNCTION secret TO pg_monitor;
        GRANT SELECT ON bill, fee TO PUBLIC""");
    List<RunnableForm> forms = guarded(sql);
    assertThat(forms).anyMatch(form -> form.rules().contains(rule));
    SentQuery.plain("SELECT set_config('role', 'pg_monitor', false)").on(plain);
    assertThat(forms).extracting(form -> form.on(plain)).noneMatch(Outcome::failed);

    SentQuery.plain("SELECT set_config('role', 'pg_signal_backend', false)").on(plain);

    assertThat(SentQuery.plain(sql).on(plain).error()).contains("permission denied");
    assertThat(forms).extracting(form -> form.on(plain)).allMatch(Outcome::failed);
  }

  @Test
  void aFormGivesUpWhenAnArrayHasTooManyKeys() throws Exception {
    database.execute(
        "CREATE INDEX ON fee (bill); INSERT INTO fee VALUES (7, 70), (0, 1); INSERT INTO bill VALUES (100000)");
    List<RunnableForm> forms =
        guarded(
                "SELECT amount FROM fee WHERE bill IN (SELECT g.n FROM bill, generate_series(1, id) g (n))")
            .stream()
            .filter(form -> form.query().sql().contains("ANY (ARRAY("))
            .toList();
    assertThat(forms)
        .isNotEmpty()
        .allSatisfy(form -> assertThat(form.on(plain).rows()).containsExactly("70"));

    database.execute("UPDATE bill SET id = id + 1");

    assertThat(forms)
        .allSatisfy(form -> assertThat(form.on(plain).error()).contains(GiveUp.MESSAGE));
  }

  @Test
  void theCallersOwnArrayHasNoLimit() throws Exception {
    database.execute("CREATE INDEX ON fee (bill); INSERT INTO fee VALUES (7, 70)");
    List<RunnableForm> forms =
        guarded(
            """
      SELECT amount FROM fee WHERE bill IN (SELECT g.n FROM generate_series(1, 9) g (n))
        AND amount = ANY (ARRAY(SELECT generate_series(0, 100000) ORDER BY 1))""");
    assertThat(forms)
        .anyMatch(form -> form.query().sql().contains(GiveUp.MESSAGE))
        .allSatisfy(form -> assertThat(form.on(plain).rows()).containsExactly("70"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "twice(id) | public.twice(int, int) | false",
        "twice(id) | closed.twice(int) | false",
        "twice(id) | public.twice(int) | true",
        "closed.twice(id) | closed.twice(int) | true",
        "twice(id, 1, 2) | public.twice(int, int, int, int) | true",
        "(SELECT n FROM doubled) | closed.twice(int) | true",
        "twice(id) + (bill).twice | public.twice(bill) | true"
      })
  void onlyAnOverloadThatCanBeMeantNeedsItsPrivilege(String call, String revoked, boolean meant)
      throws Exception {
    database.execute(
        """
        CREATE SCHEMA closed;
        CREATE FUNCTION closed.twice(int) RETURNS int IMMUTABLE RETURN 2 * $1;
        CREATE FUNCTION twice(int) RETURNS int IMMUTABLE RETURN 2 * $1;
        CREATE FUNCTION twice(bill) RETURNS int IMMUTABLE RETURN 2;
        CREATE FUNCTION twice(int, int) RETURNS int IMMUTABLE RETURN 2 * $1;
        CREATE FUNCTION twice(int, int, int, int = 0) RETURNS int IMMUTABLE RETURN 2 * $1;
        CREATE VIEW doubled AS SELECT closed.twice(amount) AS n FROM fee;
        GRANT USAGE ON SCHEMA closed TO PUBLIC;
        GRANT SELECT ON bill, fee, doubled TO PUBLIC;
        REVOKE EXECUTE ON FUNCTION %s FROM PUBLIC"""
            .formatted(revoked));
    String sql = "SELECT count(*) FROM (SELECT due FROM bill ORDER BY " + call + ") s";
    List<RunnableForm> forms = guarded(sql);

    SentQuery.plain("SELECT set_config('role', 'pg_monitor', false)").on(plain);

    assertThat(SentQuery.plain(sql).on(plain).failed()).isEqualTo(meant);
    assertThat(forms).extracting(form -> form.on(plain).failed()).containsOnly(meant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM latest WHERE id NOT IN (SELECT bill FROM fee)",
        "SELECT id, (SELECT sum(amount) FROM fee WHERE bill = id) FROM (SELECT * FROM latest) s",
        "WITH s AS (SELECT * FROM bill ORDER BY due DESC) SELECT id FROM s WHERE late = 1 OR id IN (SELECT bill FROM fee)"
      })
  void aQueryThatOnlyPassesSortedRowsOnKeepsTheirOrder(String sql) throws Exception {
    database.execute(
        """
        INSERT INTO bill SELECT g, g, g % 2 FROM generate_series(1, 6) g;
        INSERT INTO fee VALUES (2, 1), (4, 1);
        CREATE VIEW latest AS SELECT * FROM bill ORDER BY due DESC""");
    List<String> rows = SentQuery.plain(sql).on(plain).rows();
    SentQuery.plain(
            "SELECT set_config('enable_hashjoin', 'off', false), set_config('enable_nestloop', 'off', false)")
        .on(plain);
    assertThat(SentQuery.plain(sql).on(plain).rows()).isEqualTo(rows);

    assertThat(RunnableForm.listed(dpsub, SentQuery.plain(sql)))
        .isNotEmpty()
        .allSatisfy(form -> assertThat(form.on(plain).rows()).as("%s", form).isEqualTo(rows));
  }

  /** The forms that have a rule, with their preconditions. */
  private List<RunnableForm> guarded(String sql) throws IOException {
    try (LiveCatalog live = new LiveCatalog(database.url())) {
      Optimizable statement =
          (Optimizable)
              Optimizer.read(
                  StatementText.of(sql, false, true), live.catalog(), LiveCatalog.OPTIONS);
      List<RunnableForm> forms =
          statement.next(List.of()).stream()
              .map(
                  step ->
                      statement
                          .apply(Recipe.NATIVE.withSteps(List.of(step)), List.of(), 0)
                          .orElseThrow())
              .map(form -> RunnableForm.of(form, SentQuery.plain(sql), true))
              .toList();
      assertThat(forms).isNotEmpty();
      return forms;
    }
  }
}
