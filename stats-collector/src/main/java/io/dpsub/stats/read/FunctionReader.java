package io.dpsub.stats.read;

import io.dpsub.stats.Witness;
import io.dpsub.stats.Witness.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads the overloads of functions and operators. */
final class FunctionReader {
  /**
   * One row for each overload that a query can call, and for each support function of a user's
   * aggregate. Objects from number 16384 on were made after initdb. A standard SQL body that names
   * a table is not printed, since that would wait for the table's lock. A function that stands
   * behind another name gets a stamp here, unless it is an extension's C function. A stamp covers a
   * whole name, which each of a thousand schemas may have, so only one of its rows reads it.
   */
  private static final String OVERLOADS =
      """
      WITH overload AS (
        SELECT proname AS name, false AS operator, oid, oid AS function
        FROM pg_proc WHERE proname = ANY (?::text[]::name[]) AND prokind <> 'p'
          AND NOT 'internal'::regtype = ANY (proargtypes)
          AND prorettype <> ALL ('{trigger, event_trigger, language_handler, fdw_handler,
            index_am_handler, table_am_handler, tsm_handler}'::regtype[])
        UNION ALL
        SELECT oprname, true, oid, oprcode FROM pg_operator WHERE oprname = ANY (?::text[]::name[])),
      part AS (
        SELECT *, false AS support FROM overload
        UNION ALL
        SELECT name, operator, oid, unnest(ARRAY[aggtransfn, aggfinalfn, aggcombinefn, aggserialfn,
          aggdeserialfn, aggmtransfn, aggminvtransfn, aggmfinalfn]::oid[]), true
        FROM overload JOIN pg_aggregate ON aggfnoid = function WHERE function >= 16384)
      SELECT name, operator, part.oid < 16384 AS built_in, strict, volatile, aggregate, returns_set,
        part.oid < 16384 OR (SELECT count(*) FROM pg_depend WHERE objid = part.oid AND deptype = 'e'
          AND classid = CASE WHEN operator THEN 'pg_operator'::regclass ELSE 'pg_proc' END) > 0 AS packaged,
        {{function_name}} AS function_name, {{body}} AS body, types,
        CASE WHEN function >= 16384 AND function_name <> name AND NOT fixed AND row_number() OVER (
            PARTITION BY name, operator, fixed, function_name ORDER BY function DESC) = 1
          THEN %s END AS stamp
      FROM part, LATERAL (
        SELECT support OR proisstrict AND (operator OR provariadic = 0) AS strict,
          provolatile = 'v' AS volatile, prokind IN ('a', 'w') AS aggregate,
          proretset AS returns_set, proname AS function_name,
          CASE WHEN p.oid < 16384 THEN ''
            WHEN lanname IN ('c', 'internal')
              THEN CASE WHEN provolatile = 'i' OR NOT proretset THEN '' END
            WHEN lanname NOT IN ('sql', 'plpgsql') THEN NULL
            WHEN prosqlbody IS NULL THEN prosrc
            WHEN (SELECT count(*) FROM pg_depend WHERE classid = 'pg_proc'::regclass
              AND objid = p.oid AND refclassid = 'pg_class'::regclass) = 0
              THEN pg_get_function_sqlbody(p.oid)
          END || CASE WHEN p.oid < 16384 OR proargdefaults IS NULL THEN ''
            ELSE E'\\n' || pg_get_expr(proargdefaults, 0) END AS body,
          CASE WHEN p.oid >= 16384 THEN ARRAY(SELECT {{typname::text}} FROM pg_type
            WHERE oid = ANY (COALESCE(proallargtypes, proargtypes::oid[]) || prorettype)) END AS types,
          p.oid >= 16384 AND lanname IN ('c', 'internal') AND (SELECT count(*) FROM pg_depend
            WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e') > 0 AS fixed
        FROM pg_proc p JOIN pg_language l ON l.oid = prolang WHERE p.oid = function OFFSET 0) p"""
          .formatted(Kind.FUNCTIONS.stampOf("function_name"));

  private FunctionReader() {}

  static List<Overload> read(CatalogTransaction transaction, String[] functions, String[] operators)
      throws SQLException {
    List<Overload> overloads = new ArrayList<>();
    if (functions.length + operators.length > 0) {
      transaction.query(OVERLOADS, row -> overloads.add(overload(row)), functions, operators);
    }
    return overloads;
  }

  private static Overload overload(ResultSet row) throws SQLException {
    String name = row.getString("name");
    String function = ServerText.text(row, "function_name");
    FunctionBody body =
        ServerText.isMangled(function)
            ? FunctionBody.UNKNOWN
            : FunctionBody.scan(ServerText.orNull(row, "body"));
    Set<RoutineName> types = new HashSet<>();
    if (row.getObject("types") != null) {
      ServerText.texts(row, "types").forEach(type -> types.add(RoutineName.type(type)));
    }
    List<Witness> witnesses =
        row.getObject("stamp") == null
            ? List.of()
            : List.of(new Witness(Kind.FUNCTIONS, function, row.getLong("stamp")));
    return new Overload(
        row.getBoolean("operator") ? RoutineName.operator(name) : RoutineName.function(name),
        row.getBoolean("built_in"),
        row.getBoolean("packaged"),
        row.getBoolean("strict"),
        row.getBoolean("volatile"),
        row.getBoolean("aggregate"),
        row.getBoolean("returns_set"),
        body.calling(types),
        witnesses);
  }
}
