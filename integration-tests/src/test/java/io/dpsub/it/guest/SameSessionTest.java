package io.dpsub.it.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.evaluate.side.Admission;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A measuring transaction sees what the application's session sees. */
class SameSessionTest extends GuestFixture {
  private static final String STATE =
      """
      SELECT concat_ws(' | ', session_user, current_user, current_setting('search_path'),
        current_setting('TimeZone'), current_setting('work_mem'), current_setting('row_security'),
        current_setting('enable_hashjoin'), current_setting('transform_null_equals'),
        current_setting('standard_conforming_strings'), current_setting('app.tenant', true),
        (SELECT count(*) FROM public.notes))""";

  private TestDatabase database;
  private String clerk;

  @BeforeEach
  void createTenants() throws SQLException {
    database = database(TestServer.shared());
    clerk = database.createRole().name();
    database.execute(
        """
        CREATE TABLE notes AS SELECT (id % 7 / 3)::text AS tenant FROM items;
        CREATE FUNCTION tenant() RETURNS text STABLE LANGUAGE plpgsql
          AS $$ BEGIN RETURN current_setting('app.tenant', true); END $$;
        ALTER TABLE notes ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON notes USING (tenant = public.tenant());
        GRANT SELECT ON notes TO PUBLIC""");
  }

  private void assertRepeated(TrackedConnection application, ServerSession session)
      throws Exception {
    try (MeasuringTransaction transaction = measuring(pool(database.url()), session)) {
      assertThat(ask(transaction.connection(), STATE))
          .isEqualTo(ask(application.connection, STATE));
    }
    ServerSession told = ServerSession.read(application.connection);
    assertThat(session.context()).isEqualTo(told.context());
    assertThat(session.statementTimeout()).isEqualTo(told.statementTimeout());
  }

  /** With no question to the server. */
  private void assertFollowed(TrackedConnection application) throws Exception {
    assertRepeated(
        application, Objects.requireNonNull(application.tracker.known(application.connection)));
  }

  private TrackedConnection application(String... parameters) throws SQLException {
    TrackedConnection application = closing(new TrackedConnection(database.url(parameters)));
    application.session();
    return application;
  }

  @Test
  void followsSetAndResetWithoutAsking() throws Exception {
    TrackedConnection application = application();
    for (String sql :
        List.of(
            "SET app.tenant = 1",
            "/* a /* nested */ comment */ SET ROLE " + clerk,
            "SELECT set_config('app.tenant', '2', false), set_config('work_mem', '9MB', false)",
            "SET search_path TO Shy, \"$user\", 'a b'; SET TIME ZONE 'Asia/Tokyo'",
            "SET enable_hashjoin = off; SET transform_null_equals TO on",
            "SET statement_timeout = '1.5min'",
            "SET LOCAL app.tenant = 0",
            "RESET search_path",
            "RESET ALL",
            "RESET ROLE",
            "SET row_security = off; SET ROLE " + clerk + "; SET row_security TO DEFAULT",
            "DISCARD ALL")) {
      assertThat(application.execute(sql)).as(sql).isTrue();
      assertFollowed(application);
    }
  }

  @Test
  void aPolicySeesTheTenantThatParametersSetLocally() throws Exception {
    TrackedConnection application = application();
    application.connection.setAutoCommit(false);
    application.execute(
        "SELECT set_config('role', ?, true), set_config(?, ?, ?)", clerk, "app.tenant", "2", true);
    assertThat(ask(application.connection, "SELECT count(*) FROM notes")).isEqualTo("14");
    assertFollowed(application);
    application.end(true);
    assertFollowed(application);
  }

  @Test
  void followsCommitsAndRollbacks() throws Exception {
    TrackedConnection application = application();
    application.connection.setAutoCommit(false);
    for (boolean commit : List.of(false, true, false)) {
      application.execute("SET app.tenant = " + commit + "; SET LOCAL work_mem = 99");
      application.execute("SET LOCAL app.tenant = 1");
      assertFollowed(application);
      application.end(commit);
      assertFollowed(application);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BEGIN; SET app.tenant = 1; SAVEPOINT s; SET app.tenant = 2; ROLLBACK TO s",
        "BEGIN; SET app.tenant = 1; SET search_path = a; ROLLBACK",
        "BEGIN; SET LOCAL app.tenant = 1; SET work_mem = 77; COMMIT AND CHAIN",
        "SET app.tenant = 2; SELECT 1 / 0",
        "SELECT set_config('app.tenant', max(id)::text, false) FROM items",
        "DO 'BEGIN PERFORM set_config(''app.tenant'', ''2'', false); SET work_mem = 66; END'",
        "SET SESSION AUTHORIZATION %s; SET app.tenant = 1",
        "SET statement_timeout = '010000'"
      })
  void asksTheServerForWhatTheTextDoesNotSay(String sql) throws Exception {
    TrackedConnection application = application();
    application.execute(sql.formatted(clerk));
    ServerSession known = application.tracker.known(application.connection);
    assertThat(known == null || known.settings() == null).isTrue();
    assertRepeated(application, application.session());
    application.execute("COMMIT");
    assertRepeated(application, application.session());
  }

  @Test
  void takesSettingsFromItsOwnUrlAndNotFromAnother() throws Exception {
    String options = "options=-c app.tenant=2 -c work_mem=7MB -c role=" + clerk;
    TrackedConnection application = application(options, "currentSchema=a,public");
    assertFollowed(application);
    application.execute("SET app.tenant = 0; SET ROLE NONE; SET search_path = b");
    assertFollowed(application);
    application.execute("DISCARD ALL");
    assertFollowed(application);

    StatisticsCollector.shutDownAll();
    TrackedConnection plain = application();
    MeasuringTransaction transaction = measuring(pool(database.url(options)), plain.session());
    assertThat(ask(transaction.connection(), STATE)).isEqualTo(ask(plain.connection, STATE));
  }

  @Test
  void aPoolMayHaveResetWhatABorrowerSet() throws Exception {
    TrackedConnection application = application();
    application.execute("SET search_path = a; SET app.tenant = 1");
    application.tracker.returnedToPool();
    ask(application.connection, "DISCARD ALL");
    assertThat(application.tracker.known(application.connection)).isNull();
    application.execute("SET search_path = b; SET app.tenant = 2");
    assertFollowed(application);
    application.tracker.returnedToPool();
    assertRepeated(application, application.session());
  }

  @Test
  void knowsOfLimitsThatEndTheSession() throws Exception {
    TrackedConnection application = application();
    application.execute("SET idle_in_transaction_session_timeout = '40s'");
    assertThat(application.session().longestWait()).isEqualTo(Duration.ofSeconds(10));
    assertThat(application.session().transactionTimeout()).isFalse();
    boolean hasSetting = application.execute("SET transaction_timeout = '1h'");
    assertThat(application.session().transactionTimeout()).isEqualTo(hasSetting);
  }

  @Test
  void askingBeginsNoTransaction() throws Exception {
    TrackedConnection application = closing(new TrackedConnection(database.url()));
    application.connection.setAutoCommit(false);
    application.session();
    assertThat(application.connection.getTransactionState().name()).isEqualTo("IDLE");
  }

  @Test
  void refusesASettingWhoseNameIsHidden() throws Exception {
    TrackedConnection application = application();
    application.execute("SELECT set_config('app.' || 'tenant', '1', false)");
    assertThat(begin(pool(database.url()), application.session()))
        .isEqualTo(new Admission.Refused(Reason.SESSION_UNKNOWN));
    application.execute("DISCARD ALL");
    assertThat(application.session().settings()).isNotNull();
  }

  @Test
  void refusesATemporaryTable() throws Exception {
    TrackedConnection application = application();
    application.execute("CREATE TEMP TABLE items (id int)");
    assertThat(begin(pool(database.url()), application.session()))
        .isEqualTo(new Admission.Refused(Reason.TEMPORARY_TABLE));
  }

  @Test
  void refusesAnotherDatabaseOrLogin() throws Exception {
    ServerSession session = session(database.url());
    for (String url : List.of(database(TestServer.shared()).url(), database.createRole().url())) {
      assertThat(begin(pool(url), session)).isEqualTo(new Admission.Refused(Reason.OTHER_SERVER));
    }
  }
}
