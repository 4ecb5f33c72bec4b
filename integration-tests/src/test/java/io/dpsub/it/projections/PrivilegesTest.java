package io.dpsub.it.projections;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.it.server.TestRole;
import java.sql.Connection;
import java.sql.SQLException;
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

      String unmerged = "SELECT count(*) FROM dpsub.sales__rows WHERE NOT merged";
      Sales.maintain(other);
      assertThat(value(unmerged)).isEqualTo("3");
      run("GRANT EXECUTE ON FUNCTION dpsub.sales__maintain TO " + role.name());
      Sales.maintain(other);
      assertThat(value(unmerged)).isEqualTo("0");
    }
  }

  @Test
  void noPlanTellsOfADeletedKey() throws SQLException {
    plain();
    run("UPDATE sale SET kind = 'secret' WHERE id < 99");
    Sales.maintain(connection);
    run("ANALYZE dpsub.sales__rows; DELETE FROM sale WHERE kind = 'secret'");
    String explain =
        "EXPLAIN (ANALYZE, TIMING OFF, SUMMARY OFF, BUFFERS OFF) SELECT FROM dpsub.sales WHERE key2 = ";
    for (String state : List.of("unmerged", "merged")) {
      assertThat(
              String.join("\n", column(connection, explain + "'secret'"))
                  .replace("secret", "absent"))
          .as(state)
          .isEqualTo(String.join("\n", column(connection, explain + "'absent'")));
      Sales.maintain(connection);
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

  @Test
  void theTablesOwnerCanStillAddPartitionsUnderASuperusersProjection() throws SQLException {
    run(Sales.PARTITIONED);
    Sales.create(database, "sales", Sales.QUERY);
    run("CREATE TABLE sale_d PARTITION OF sale DEFAULT; INSERT INTO sale " + Sales.rows(290, 310));
    assertExact();
  }
}
