package io.dpsub.it.projections;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.it.server.DatabaseAccess;
import io.dpsub.it.server.TestRole;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A projection shows no role what its table would not. */
class PrivilegesTest extends WithSales {
  private static void assertDenied(Connection connection, String sql) {
    assertThatThrownBy(() -> execute(connection, sql)).hasMessageContaining("permission denied");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "REVOKE SELECT ON sale FROM ROLE",
        "REVOKE SELECT ON sale FROM ROLE; GRANT SELECT (shop) ON sale TO ROLE",
        "REVOKE USAGE ON SCHEMA public FROM PUBLIC",
        "ALTER TABLE sale ENABLE ROW LEVEL SECURITY; CREATE POLICY one ON sale USING (shop = 1)"
      })
  void aRoleThatMayNotReadAllOfTheTableFailsLoudly(String change) throws SQLException {
    partitioned();
    TestRole role = database.createRole();
    run(
        "GRANT SELECT ON sale TO "
            + role.name()
            + "; TRUNCATE sale_b0, sale_c; INSERT INTO sale "
            + Sales.rows(150, 220));
    try (Connection reader = role.connect()) {
      Sales.assertExact(reader);
      execute(reader, "PREPARE planned AS TABLE dpsub.sales");
      for (int i = 0; i < 7; i++) {
        execute(reader, "EXECUTE planned");
      }
      run(change.replace("ROLE", role.name()));
      assertDenied(reader, "EXECUTE planned");
      assertDenied(reader, Sales.FROM_VIEW);
      assertDenied(reader, "SELECT FROM dpsub.sales WHERE key1 = 77");
      // The estimates would tell which keys there are.
      assertDenied(reader, "EXPLAIN SELECT FROM dpsub.sales WHERE key1 = 2");
      run("DELETE FROM sale");
      Sales.maintain(connection);
      assertDenied(reader, Sales.FROM_VIEW);
    }
  }

  @Test
  void nobodyElseReachesItsRowsWhateverTheDefaultPrivileges() throws SQLException {
    TestRole role = database.createRole();
    run(
        "ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO "
            + role.name()
            + "; ALTER DEFAULT PRIVILEGES GRANT ALL ON FUNCTIONS TO "
            + role.name());
    plain();
    try (Connection other = role.connect()) {
      assertDenied(other, "TABLE dpsub.sales__rows");
      assertDenied(other, "TABLE dpsub.sales__changes");
      assertDenied(other, "TABLE dpsub.sales__signed");
      assertDenied(other, "DELETE FROM dpsub.sales__state");
      assertDenied(other, "SELECT dpsub.sales__maintain('merge')");
      assertDenied(
          other,
          "CREATE TEMP TABLE own (LIKE sale); CREATE TRIGGER t AFTER INSERT ON own FOR EACH ROW EXECUTE FUNCTION dpsub.sales__write()");
      execute(other, "UPDATE sale SET kind = 'secret' WHERE id = 1; DELETE FROM sale WHERE id = 1");
      execute(
          other,
          "CREATE FUNCTION pg_temp.shown(k text) RETURNS boolean LANGUAGE sql COST 0.0001 AS 'SELECT 1 / (k IS DISTINCT FROM ''secret'')::int = 1'");
      assertThat(column(other, "SELECT sum(weight) FROM dpsub.sales WHERE pg_temp.shown(key2)"))
          .containsExactly("249");

      String unmerged = "SELECT count(*) FROM dpsub.sales__changes";
      Sales.maintain(other);
      assertThat(value(unmerged)).isEqualTo("3");
      run("GRANT EXECUTE ON FUNCTION dpsub.sales__maintain TO " + role.name());
      Sales.maintain(other);
      assertThat(value(unmerged)).isEqualTo("0");
    }
  }

  /**
   * All that a reader sees after a write, which is undone, with the guess left out. A write may add
   * a page, and so change the estimates.
   */
  private String seen(String write, String guess) throws SQLException {
    String explain =
        "EXPLAIN (ANALYZE, TIMING OFF, SUMMARY OFF, BUFFERS OFF, COSTS %s) SELECT FROM dpsub.sales"
            .formatted(write.isEmpty());
    List<String> lines = new ArrayList<>();
    run("BEGIN;" + write.replace("GUESS", guess));
    for (String sql :
        List.of(explain, explain + " WHERE key2 = 'GUESS'", "SELECT s::text FROM dpsub.sales s")) {
      lines.addAll(column(connection, sql.replace("GUESS", guess)));
    }
    run("ROLLBACK");
    return String.join("\n", lines).replace(guess, "GUESS");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"DELETE FROM sale WHERE kind = 'secret'", "TRUNCATE sale_a", "DROP TABLE sale_a"})
  void noReaderCanTestAGuessAboutADeletedKey(String removal) throws SQLException {
    partitioned();
    run("UPDATE sale SET kind = 'secret' WHERE id < 50");
    Sales.maintain(connection);
    run(
        "INSERT INTO sale (id, shop, kind) VALUES (1, 1, 'secret'); ANALYZE dpsub.sales__rows, dpsub.sales__changes;"
            + removal);

    String insert = "INSERT INTO sale (id, shop, kind) VALUES (250, 1, 'GUESS');";
    for (String state : List.of("unmerged", "merged")) {
      for (String write :
          List.of("", insert, insert + insert, insert + "DELETE FROM sale WHERE kind = 'GUESS'")) {
        assertThat(seen(write, "secret")).as(state + write).isEqualTo(seen(write, "sacred"));
      }
      Sales.maintain(connection);
    }
  }

  @Test
  void onlyTheViewCanHaveTheChangesAddedUp() throws SQLException {
    plain();
    String call = "SELECT FROM dpsub.sales__netted(%s, ARRAY['sale'::regclass::oid], '{}')";
    String seenInADump =
        value("SELECT quote_literal(ticket) FROM dpsub.sales__state WHERE part IS NULL");
    run("UPDATE sale SET qty = 1");
    Sales.maintain(connection);
    try (Connection other = database.createRole().connect()) {
      for (String ticket : List.of("NULL", "gen_random_uuid()", seenInADump)) {
        assertDenied(other, call.formatted(ticket));
      }
    }
  }

  @Test
  void aWriterNeedsNoRightsAndItsSearchPathDoesNotCount() throws SQLException {
    plain();
    TestRole role = database.createRole();
    run(
        "GRANT INSERT ON sale TO "
            + role.name()
            + """
        ; CREATE FUNCTION scale(numeric) RETURNS int LANGUAGE sql AS 'SELECT NULL::int';
        CREATE FUNCTION wrong(numeric, numeric) RETURNS numeric LANGUAGE sql AS 'SELECT 0.0';
        CREATE OPERATOR * (FUNCTION = wrong, LEFTARG = numeric, RIGHTARG = numeric)""");
    Sales.maintain(connection);
    role.execute("SET search_path = public, pg_catalog; INSERT INTO sale " + Sales.rows(1, 9));
    assertExact();
  }

  @Test
  void maintenanceCallsNoFunctionThatRunsWithTheCallersRights() throws SQLException {
    plain();
    run(
        """
        CREATE FUNCTION dpsub.other__maintain(int) RETURNS int SECURITY DEFINER RETURN 1;
        CREATE FUNCTION dpsub.other__maintain(text) RETURNS text[] LANGUAGE plpgsql AS 'BEGIN RAISE ''called''; END';
        CREATE FUNCTION dpsub.other__parts(int) RETURNS int SECURITY DEFINER RETURN 1""");
    Sales.maintain(connection);
    assertThat(Sales.command(owner, "list").out()).doesNotContain("other");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theTablesOwnerGainsNoRightsOfWhoeverCreatedIt(boolean superuser) throws SQLException {
    TestRole member = database.createRole();
    TestRole lesser = database.createRole();
    database.execute(
        "GRANT %1$s, %2$s TO %3$s; GRANT CREATE ON SCHEMA public TO %1$s"
            .formatted(lesser.name(), owner.name(), member.name()));
    lesser.execute(Sales.PARTITIONED);
    DatabaseAccess creator = superuser ? database : member;
    Sales.create(creator, "sales", Sales.QUERY);
    // The planner calls this for whoever plans a query on the table.
    lesser.execute(
        """
        CREATE FUNCTION asked() RETURNS boolean LANGUAGE plpgsql IMMUTABLE AS
          'BEGIN ASSERT current_user = ''%s'', current_user; RETURN true; END';
        CREATE INDEX ON sale (id) WHERE asked();
        CREATE TABLE sale_d PARTITION OF sale DEFAULT; INSERT INTO sale %s"""
            .formatted(lesser.name(), Sales.rows(290, 310)));
    try (Connection scheduler = creator.connect();
        Connection reader = lesser.connect()) {
      Sales.maintain(scheduler);
      Sales.assertExact(reader);
      assertDenied(reader, "CREATE TABLE dpsub.more ()");
      // It could not create the projection anew, and so must not drop it.
      execute(reader, "ALTER TABLE sale ALTER qty TYPE bigint");
      assertThat(Sales.command(lesser, "maintain").out()).contains("has another type");
    }
    assertThat(Sales.command(creator, "maintain").out()).contains("fresh");
  }

  @Test
  void aSuperusersProjectionReadsNoOtherRolesTableOfThatName() throws SQLException {
    database.execute("CREATE TABLE sale " + Sales.COLUMNS);
    Sales.create(database, "sales", Sales.QUERY);
    run("DROP TABLE sale; CREATE TABLE sale " + Sales.COLUMNS);
    assertThat(Sales.command(database, "maintain").out()).contains("sale has another owner");
    Sales.assertStale(connection);
  }
}
