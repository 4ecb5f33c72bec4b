package io.dpsub.stats.read;

import static java.util.Map.entry;

import io.dpsub.stats.Witness;
import io.dpsub.stats.Witness.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads a type as if it were a function that calls its casts, its checks and its parts. */
final class TypeReader {
  /** The grammar's names for built-in types, by their first word. */
  static final Map<String, Set<String>> ALIASES =
      Map.ofEntries(
          entry("smallint", Set.of("int2")),
          entry("int", Set.of("int4")),
          entry("integer", Set.of("int4")),
          entry("bigint", Set.of("int8")),
          entry("real", Set.of("float4")),
          entry("float", Set.of("float4", "float8")),
          entry("double", Set.of("float8")),
          entry("dec", Set.of("numeric")),
          entry("decimal", Set.of("numeric")),
          entry("boolean", Set.of("bool")),
          entry("bit", Set.of("varbit")),
          entry("char", Set.of("bpchar", "varchar")),
          entry("character", Set.of("bpchar", "varchar")),
          entry("nchar", Set.of("bpchar", "varchar")),
          entry("national", Set.of("bpchar", "varchar")),
          entry("time", Set.of("timetz")),
          entry("timestamp", Set.of("timestamptz")));

  /** A cast without a function runs no code. Objects from number 16384 on are not PostgreSQL's. */
  private static final String TYPES =
      """
      SELECT typname, t.oid, t.oid >= 16384 AND typtype = 'd' AS domain, casts.*,
        ARRAY(SELECT {{part.typname::text}} FROM pg_type part WHERE part.oid = ANY (
          ARRAY[t.typbasetype, CASE WHEN t.typlen = -1 THEN t.typelem END]
          || CASE WHEN t.oid >= 16384 AND t.typtype = 'c' THEN ARRAY(
              SELECT atttypid FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0)
            WHEN t.oid >= 16384 AND t.typtype IN ('r', 'm') THEN ARRAY(
              SELECT rngsubtype FROM pg_range WHERE t.oid IN (rngtypid, rngmultitypid)) END)) AS parts,
        ARRAY(SELECT {{pg_get_expr(conbin, 0)}} FROM pg_constraint
          WHERE t.oid >= 16384 AND t.typtype = 'd' AND contypid = t.oid AND contype = 'c') AS checks,
        ARRAY(SELECT {{(SELECT proname::text FROM pg_proc WHERE oid = function)}}
          FROM pg_opclass class, LATERAL (
            SELECT amproc::oid FROM pg_amproc WHERE amprocfamily = opcfamily
            UNION SELECT (SELECT oprcode::oid FROM pg_operator WHERE oid = amopopr)
            FROM pg_amop WHERE amopfamily = opcfamily) member(function)
          WHERE class.oid >= 16384 AND opcintype = t.oid AND opcdefault
            AND opcmethod IN (SELECT oid FROM pg_am WHERE amname IN ('btree', 'hash'))) AS comparisons,
        CASE WHEN t.oid >= 16384 AND typtype = 'd' THEN %s END AS checks_stamp
      FROM pg_type t, LATERAL (
        SELECT array_agg({{proname::text}}) AS cast_functions, bool_and(proisstrict) IS NOT FALSE AS strict
        FROM pg_cast c,
          LATERAL (SELECT proname, proisstrict FROM pg_proc WHERE oid = castfunc OFFSET 0) p
        WHERE c.oid >= 16384 AND t.oid IN (castsource, casttarget)) casts
      WHERE typname = ANY (?::text[]::name[])"""
          .formatted(Kind.DOMAIN_CHECKS.stampOf("t.oid"));

  private TypeReader() {}

  static List<Overload> read(CatalogTransaction transaction, String[] names) throws SQLException {
    List<Overload> overloads = new ArrayList<>();
    for (String name : names) {
      Set<RoutineName> meant =
          aliased(name).stream().map(RoutineName::type).collect(Collectors.toSet());
      if (!meant.isEmpty()) {
        overloads.add(type(name, true, true, FunctionBody.EMPTY.calling(meant), List.of()));
      }
    }
    if (names.length > 0) {
      transaction.query(TYPES, row -> overloads.add(overload(row)), (Object) names);
    }
    return overloads;
  }

  private static Set<String> aliased(String name) {
    return ALIASES.getOrDefault(name, Set.of());
  }

  private static Overload overload(ResultSet row) throws SQLException {
    String name = row.getString("typname");
    String oid = row.getString("oid");
    List<String> functions = new ArrayList<>(ServerText.texts(row, "comparisons"));
    if (row.getObject("cast_functions") != null) {
      functions.addAll(ServerText.texts(row, "cast_functions"));
    }
    Set<RoutineName> calls = new HashSet<>();
    functions.forEach(function -> calls.add(RoutineName.function(function)));
    ServerText.texts(row, "parts").forEach(part -> calls.add(RoutineName.type(part)));
    List<Witness> witnesses =
        row.getBoolean("domain")
            ? List.of(new Witness(Kind.DOMAIN_CHECKS, oid, row.getLong("checks_stamp")))
            : List.of();
    FunctionBody checks =
        calls.stream().map(RoutineName::name).anyMatch(ServerText::isMangled)
            ? FunctionBody.UNKNOWN
            : FunctionBody.scan(String.join(";", ServerText.texts(row, "checks")));
    boolean builtIn = functions.isEmpty() && !row.getBoolean("domain");
    return type(name, builtIn, row.getBoolean("strict"), checks.calling(calls), witnesses);
  }

  private static Overload type(
      String name, boolean builtIn, boolean strict, FunctionBody body, List<Witness> witnesses) {
    return new Overload(
        RoutineName.type(name), builtIn, builtIn, strict, false, false, false, body, witnesses);
  }
}
