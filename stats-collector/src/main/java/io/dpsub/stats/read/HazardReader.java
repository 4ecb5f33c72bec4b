package io.dpsub.stats.read;

import io.dpsub.stats.Table;
import io.dpsub.stats.Witness.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Reads what a planner setting can change in a table besides the speed of a query. */
final class HazardReader {
  /** Of the index methods that come as extensions, only PostgreSQL's own is known to be exact. */
  private static final String OPERATORS_OF_CLASSES =
      """
      ARRAY(SELECT DISTINCT oprname::text FROM pg_opclass class
        JOIN pg_amop ON amopfamily = opcfamily JOIN pg_operator o ON o.oid = amopopr
        WHERE opcmethod IN (SELECT oid FROM pg_am WHERE oid >= 16384 AND amname <> 'bloom') AND %s
        ORDER BY 1)""";

  /**
   * The server records no dependency on its own functions. One that is written in C keeps no plan.
   * A type other than an enum or a base type may hold a domain, with checks and a default.
   */
  private static final String RUNS_USERS_CODE =
      """
      EXISTS (SELECT FROM unnest(members) member, LATERAL (
          SELECT tableoid, oid FROM pg_constraint WHERE conrelid = member
          UNION ALL SELECT tableoid, oid FROM pg_attrdef WHERE adrelid = member
          UNION ALL SELECT 'pg_class'::regclass, indexrelid FROM pg_index WHERE indrelid = member
          UNION ALL SELECT 'pg_class'::regclass, member OFFSET 0) part(catalog, number),
        LATERAL (SELECT refclassid, refobjid FROM pg_depend
          WHERE classid = catalog AND objid = number AND refobjid >= 16384 OFFSET 0) used
        WHERE CASE refclassid
          WHEN 'pg_type'::regclass THEN (SELECT
              t.typtype NOT IN ('b', 'e') OR element.typtype NOT IN ('b', 'e')
            FROM pg_type t LEFT JOIN pg_type element ON element.oid = t.typelem WHERE t.oid = refobjid)
          WHEN 'pg_opclass'::regclass THEN NOT EXISTS (SELECT FROM pg_depend own
            WHERE own.classid = used.refclassid AND own.objid = used.refobjid AND deptype = 'e')
          ELSE (SELECT lanname NOT IN ('c', 'internal') FROM pg_proc p JOIN pg_language l ON l.oid = prolang
            WHERE p.oid = CASE refclassid WHEN 'pg_proc'::regclass THEN refobjid
              WHEN 'pg_operator'::regclass THEN (SELECT oprcode::oid FROM pg_operator WHERE oid = refobjid) END)
          END)""";

  private static final String HAZARDS =
      """
      SELECT wanted AS oid, indexable, %s AS insertion_stamp,
        CASE WHEN indexable <> '{}' THEN %s END AS indexes_stamp,
        CASE WHEN indexable = '{}' THEN indexable ELSE %s END AS indexed,
        CASE WHEN %s THEN 'USERS_CODE'
          WHEN EXISTS (SELECT FROM pg_constraint WHERE conrelid = ANY (members) AND contype = 'f')
            OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = ANY (members))
          THEN 'FOREIGN_KEYS' ELSE 'NOTHING' END AS runs
      FROM (SELECT %s AS indexable OFFSET 0) methods, unnest(?::int8[]::oid[]) wanted, LATERAL (
        WITH RECURSIVE family(member) AS (
          SELECT wanted UNION SELECT inhrelid FROM family,
            LATERAL (SELECT inhrelid FROM pg_inherits WHERE inhparent = member OFFSET 0) child)
        SELECT array_agg(member) AS members FROM family) whole"""
          .formatted(
              Kind.INSERTION.stampOf("wanted"),
              Kind.INDEXES.stampOf("wanted"),
              OPERATORS_OF_CLASSES.formatted(
                  "class.oid IN (SELECT unnest(indclass) FROM pg_index WHERE indrelid = ANY (members))"),
              RUNS_USERS_CODE,
              OPERATORS_OF_CLASSES.formatted("true"));

  private HazardReader() {}

  /** It comes before the parts are read, since its stamp vouches for their triggers and rules. */
  static void fill(DraftBatch batch) throws SQLException {
    batch.fill(HAZARDS, HazardReader::add);
  }

  private static void add(TableDraft draft, ResultSet row) throws SQLException {
    draft.setHazards(
        new Table.Hazards(
            ServerText.texts(row, "indexed"),
            ServerText.texts(row, "indexable"),
            List.of(draft.witness(Kind.INDEXES, row.getLong("indexes_stamp"))),
            Table.OnInsert.valueOf(row.getString("runs")),
            List.of(draft.witness(Kind.INSERTION, row.getLong("insertion_stamp")))));
  }
}
