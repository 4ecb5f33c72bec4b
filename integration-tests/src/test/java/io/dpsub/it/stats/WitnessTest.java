package io.dpsub.it.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.it.server.DatabaseAccess;
import io.dpsub.it.server.TestRole;
import io.dpsub.it.server.TestServer;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.Witness;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A witness holds until its fact changes, and fails in the very next statement after that. */
class WitnessTest extends StatisticsFixture {
  private static final String SCHEMA =
      """
      CREATE FUNCTION leaf(int) RETURNS int LANGUAGE sql IMMUTABLE RETURN $1;
      CREATE FUNCTION caller(int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN leaf($1); END';
      CREATE FUNCTION step(int, int) RETURNS int LANGUAGE sql IMMUTABLE RETURN $1 + $2;
      CREATE AGGREGATE total(int) (SFUNC = step, STYPE = int);
      CREATE OPERATOR +~ (LEFTARG = int, RIGHTARG = int, FUNCTION = step);
      CREATE DOMAIN amount AS int;
      CREATE SCHEMA other; CREATE DOMAIN other.amount AS text;
      CREATE FUNCTION other.pay(other.amount) RETURNS int LANGUAGE sql IMMUTABLE RETURN 2;
      CREATE FUNCTION pay(amount) RETURNS int LANGUAGE sql IMMUTABLE RETURN 1;
      CREATE TYPE mood AS ENUM ('sad');
      CREATE FUNCTION glad(mood) RETURNS bool LANGUAGE sql IMMUTABLE STRICT RETURN false;
      CREATE CAST (mood AS bool) WITH FUNCTION glad;
      CREATE FUNCTION "it's ""?\\,"() RETURNS int LANGUAGE sql IMMUTABLE RETURN 1;
      CREATE TABLE keyed (id int NOT NULL CONSTRAINT one UNIQUE, note text);
      CREATE VIEW shown AS SELECT 1.5::float8 AS n;
      CREATE TABLE secret (n int);
      ALTER TABLE secret ENABLE ROW LEVEL SECURITY;
      CREATE POLICY small ON secret USING (n < 5)""";

  private static final String VOLATILE_LEAF =
      "CREATE OR REPLACE FUNCTION leaf(int) RETURNS int LANGUAGE sql VOLATILE RETURN $1";

  private interface Fact extends Function<Catalog, List<Witness>> {}

  static Stream<Arguments> changes() {
    return Stream.of(
        Arguments.of(function("leaf"), VOLATILE_LEAF),
        Arguments.of(function("caller"), "ALTER FUNCTION leaf VOLATILE"),
        Arguments.of(function("total"), "ALTER FUNCTION step VOLATILE"),
        Arguments.of(function("pay"), "ALTER DOMAIN amount SET DEFAULT 1"),
        Arguments.of(operator("+~"), "ALTER FUNCTION step VOLATILE"),
        Arguments.of(
            operator("+~"),
            "DROP OPERATOR +~ (int, int); CREATE OPERATOR +~ (LEFTARG = int, RIGHTARG = int, FUNCTION = int4mi)"),
        Arguments.of(type("boolean"), "ALTER FUNCTION glad CALLED ON NULL INPUT"),
        Arguments.of(
            type("mood"), "DROP CAST (mood AS bool); CREATE CAST (mood AS bool) WITH INOUT"),
        Arguments.of(text("shown"), "CREATE OR REPLACE VIEW shown AS SELECT random() AS n"),
        Arguments.of(text("secret"), "ALTER POLICY small ON secret USING (random() < 0.5)"),
        Arguments.of(text("keyed"), "ALTER TABLE keyed ENABLE ROW LEVEL SECURITY"),
        Arguments.of(text("keyed"), "ALTER TABLE keyed ALTER note TYPE varchar"),
        Arguments.of(key("keyed"), "ALTER TABLE keyed DROP CONSTRAINT one"),
        Arguments.of(key("keyed"), "ALTER TABLE keyed ALTER id DROP NOT NULL"),
        Arguments.of(key("keyed"), "CREATE TABLE child () INHERITS (keyed)"));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("changes")
  void failsAtOnceEvenInAnOlderSnapshot(Fact fact, String change) throws SQLException {
    database.execute(SCHEMA);
    TestRole role = database.createRole();
    String check = "SELECT " + check(fact.apply(catalog(collector(role))));
    try (Connection idle = role.connect();
        Connection older = role.connect()) {
      older.setAutoCommit(false);
      older.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      assertThat(ask(idle, check)).isEmpty();
      assertThat(ask(older, check)).isEmpty();
      database.execute(change);
      assertStale(idle, check);
      assertStale(older, check);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER DOMAIN amount ADD CHECK (random() < 2)",
        "CREATE POLICY lucky ON secret USING (random() < 0.5)",
        "CREATE FUNCTION pay(text) RETURNS int LANGUAGE sql RETURN 1",
        "CREATE FUNCTION leaf(int8) RETURNS int LANGUAGE sql RETURN 1",
        "CREATE FUNCTION upper(varchar) RETURNS int LANGUAGE sql RETURN 1",
        "CREATE OPERATOR = (LEFTARG = int, RIGHTARG = int, FUNCTION = step)",
        "CREATE DOMAIN other.date AS int",
        "CREATE CAST (date AS int) WITH INOUT",
        "CREATE CAST (mood AS int) WITH INOUT"
      })
  void noticesWhatIsAdded(String change) throws SQLException {
    database.execute(SCHEMA);
    String check = checkOfEverything(database);
    database.execute(change);
    try (Connection connection = database.connect()) {
      assertStale(connection, check);
    }
  }

  @Test
  void outlastsUpkeepWritesAndChangesThatDidNotCommit() throws SQLException {
    database.execute(SCHEMA);
    String check = checkOfEverything(database);
    try (Connection connection = database.connect()) {
      try (Connection undone = uncommitted(database, VOLATILE_LEAF)) {
        assertThat(ask(connection, check)).isEmpty();
        undone.rollback();
      }
      for (String upkeep :
          List.of(
              "INSERT INTO keyed VALUES (1); UPDATE keyed SET id = 2",
              "ANALYZE",
              "VACUUM FREEZE",
              "VACUUM FULL keyed, pg_proc",
              "REINDEX TABLE keyed",
              "TRUNCATE keyed",
              "CREATE INDEX ON keyed (note)")) {
        assertThat(ask(connection, check)).isEmpty();
        database.execute(upkeep);
      }
      assertThat(ask(connection, check)).isEmpty();
    }
  }

  @Test
  void readsAlikeInAnySession() throws SQLException {
    database.execute(SCHEMA + "; CREATE AGGREGATE sum(int) (SFUNC = int4mul, STYPE = int)");
    String check = checkOfEverything(database);
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TEMP TABLE pg_proc (); SET search_path = public, pg_catalog");
      try (PreparedStatement prepared = connection.prepareStatement(check)) {
        assertThat(prepared.execute()).isTrue();
      }
      statement.execute("SET search_path = ''");
      assertThat(ask(connection, check)).isEmpty();
    }
  }

  @Test
  void worksOnAStandby() throws Exception {
    try (TestServer primary = TestServer.own()) {
      try (Connection connection = primary.connect();
          Statement statement = connection.createStatement()) {
        statement.execute(SCHEMA);
      }
      try (TestServer standby = primary.startStandby();
          Connection writer = primary.connect();
          Connection idle = standby.connect();
          Connection older = standby.connect();
          StatisticsCollector collector =
              StatisticsCollector.open(
                  DatabaseIdentity.of(standby.url(), new Properties()),
                  ConnectionSource.of(standby.url(), new Properties()),
                  database.stateDir())) {
        String check = "SELECT " + check(function("caller").getPayload().apply(catalog(collector)));
        older.setAutoCommit(false);
        older.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        assertThat(ask(older, check)).isEmpty();
        writer.createStatement().execute(VOLATILE_LEAF);
        eventually(
            () -> ask(idle, "SELECT provolatile FROM pg_proc WHERE proname = 'leaf'").equals("v"));
        assertStale(idle, check);
        assertStale(older, check);
      }
    }
  }

  private static String check(List<Witness> witnesses) {
    return Witness.require(Witness.holds(witnesses));
  }

  private static String checkOfEverything(DatabaseAccess access) {
    Catalog catalog = catalog(collector(access));
    return "SELECT "
        + check(
            Stream.of(
                    function("caller"),
                    function("pay"),
                    function("upper"),
                    operator("="),
                    type("date"),
                    operator("+~"),
                    type("mood"),
                    text("shown"),
                    text("secret"),
                    key("keyed"),
                    function("it's \"?\\,"))
                .flatMap(fact -> fact.getPayload().apply(catalog).stream())
                .toList());
  }

  private static void assertStale(Connection connection, String check) {
    assertThatThrownBy(() -> ask(connection, check))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(Witness.isStale(e)).as("%s", e).isTrue());
  }

  private static Named<Fact> function(String name) {
    return Named.of(name, catalog -> catalog.functions(Set.of(name)).get(name).witnesses());
  }

  private static Named<Fact> operator(String name) {
    return Named.of(name, catalog -> catalog.operators(Set.of(name)).get(name).witnesses());
  }

  private static Named<Fact> type(String name) {
    return Named.of(name, catalog -> catalog.everyType(Set.of(name)).get(name).witnesses());
  }

  private static Named<Fact> text(String name) {
    return Named.of(name, catalog -> table(catalog, name).witnesses());
  }

  private static Named<Fact> key(String name) {
    return Named.of(
        name,
        catalog ->
            Stream.concat(
                    table(catalog, name).witnesses().stream(),
                    table(catalog, name).keys().get(0).witnesses().stream())
                .toList());
  }
}
