package io.dpsub.stats.read;

import io.dpsub.stats.Column;
import io.dpsub.stats.ForeignKey;
import io.dpsub.stats.Index;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import io.dpsub.stats.Witness;
import io.dpsub.stats.Witness.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Reads many tables with a fixed number of queries, none of which waits for a lock. */
public final class TableReader {
  /**
   * Sizes, view definitions and policies would wait behind these locks. Their holder is probably
   * changing the table, too, so what we could read would be out of date.
   */
  private static final String LOCKED =
      """
      WITH RECURSIVE held AS (
        SELECT relation FROM pg_locks
        WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock'
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())),
      ancestor AS (
        SELECT relation FROM held
        UNION SELECT inhparent FROM pg_inherits JOIN ancestor ON inhrelid = relation)
      SELECT relation FROM ancestor
      UNION
      SELECT CASE WHEN d.classid = 'pg_rewrite'::regclass
        THEN (SELECT ev_class FROM pg_rewrite WHERE oid = d.objid)
        ELSE (SELECT polrelid FROM pg_policy WHERE oid = d.objid) END
      FROM held, LATERAL (
        SELECT classid, objid FROM pg_depend
        WHERE refclassid = 'pg_class'::regclass AND refobjid = relation
          AND classid IN ('pg_rewrite'::regclass, 'pg_policy'::regclass) OFFSET 0) d""";

  private static final String FIND =
      """
      SELECT wanted.position, c.oid, n.nspname, c.relname, c.relkind
      FROM unnest(?::text[], ?::text[]) WITH ORDINALITY wanted(schema, name, position),
        LATERAL (SELECT oid, nspname FROM pg_namespace
          WHERE nspname = wanted.schema::name AND has_schema_privilege(oid, 'USAGE') OFFSET 0) n,
        LATERAL (SELECT oid, relname, relkind FROM pg_class
          WHERE relname = wanted.name::name AND relnamespace = n.oid AND relpersistence <> 't'
            AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S') OFFSET 0) c""";

  private static final String STAMPS =
      """
      SELECT wanted AS oid, %s AS own, %s AS casts,
        EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') AS citus
      FROM unnest(?::int8[]::oid[]) wanted"""
          .formatted(Kind.TABLE.stampOf("wanted"), Kind.CASTS.stampOf(""));

  /** Policies are listed whoever they name, since a view reads its tables as another role. */
  private static final String DEFINITIONS =
      """
      SELECT c.oid,
        {{CASE WHEN relkind = 'v' THEN rtrim(pg_get_viewdef(c.oid), ';') END}} AS view,
        ARRAY(SELECT {{pg_get_expr(polqual, polrelid)}} FROM pg_policy
          WHERE polrelid = c.oid AND relrowsecurity AND polcmd IN ('r', '*') AND polqual IS NOT NULL
          ORDER BY polname) AS policies,
        CASE WHEN relkind = 'v' THEN %s ELSE %s END AS stamp
      FROM pg_class c WHERE c.oid = ANY (?::int8[]::oid[]) AND (relkind = 'v' OR relrowsecurity)"""
          .formatted(Kind.VIEW.stampOf("c.oid"), Kind.POLICIES.stampOf("c.oid"));

  /** A table and its children. An insert reaches partitions, but no inheritance child. */
  private static final String PARTS =
      """
      WITH RECURSIVE family(root, member) AS (
        SELECT oid, oid FROM unnest(?::int8[]::oid[]) oid
        UNION SELECT root, inhrelid FROM family,
          LATERAL (SELECT inhrelid FROM pg_inherits WHERE inhparent = member OFFSET 0) child)
      SELECT root AS oid, root <> member AS child, relkind, reltuples, relpages,
        CASE WHEN relkind IN ('r', 'm')
          THEN pg_relation_size(member) / current_setting('block_size')::int ELSE relpages END AS pages,
        CASE WHEN relkind <> 'f' THEN 'NONE'
          WHEN (SELECT proname FROM pg_foreign_table, pg_foreign_server s, pg_foreign_data_wrapper w, pg_proc p
            WHERE ftrelid = member AND s.oid = ftserver AND w.oid = srvfdw AND p.oid = fdwhandler)
            = 'postgres_fdw_handler' THEN 'POSTGRES_FDW' ELSE 'OTHER' END AS wrapper,
        root <> member AND NOT relispartition OR relkind IN ('r', 'p')
          AND (NOT relhasrules OR (SELECT count(*) FROM pg_rewrite WHERE ev_class = member) = 0)
          AND (NOT relhastriggers OR (SELECT count(*) FROM pg_trigger WHERE tgrelid = member
            AND (SELECT contype FROM pg_constraint WHERE oid = tgconstraint) IS DISTINCT FROM 'f'
            AND tgfoid NOT IN (SELECT oid FROM pg_proc WHERE oid = tgfoid AND prosecdef
              AND pronamespace = to_regnamespace('dpsub') AND proname ~ '__write$')) = 0)
          AS insertable,
        (SELECT partattrs::text FROM pg_partitioned_table WHERE partrelid = member AND root = member) AS partition_key
      FROM family, LATERAL (
        SELECT relkind, reltuples, relpages, relispartition, relhasrules, relhastriggers FROM pg_class
        WHERE oid = member AND relpersistence <> 't' OFFSET 0) c""";

  private static final String COLUMNS =
      """
      SELECT attrelid AS oid, attnum, {{attname}} AS name, attlen, atttypid, atttypmod, attcollation,
        typtype = 'e' AS enumerated,
        attnotnull AND (SELECT relkind = 'p' OR NOT relhassubclass FROM pg_class WHERE oid = attrelid)
          AND (SELECT count(*) FROM pg_constraint WHERE conrelid = attrelid AND contype = 'n'
            AND conkey[1] = attnum AND NOT convalidated) = 0 AS not_null,
        {{CASE WHEN typtype <> 'd' THEN typname ELSE (
          WITH RECURSIVE chain AS (
            SELECT t.typname, t.typbasetype
            UNION ALL SELECT b.typname, b.typbasetype FROM chain JOIN pg_type b ON b.oid = chain.typbasetype)
          SELECT typname FROM chain WHERE typbasetype = 0) END}} AS type,
        {{CASE WHEN attgenerated = 'v' THEN (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
          WHERE adrelid = attrelid AND adnum = attnum) END}} AS expression,
        attcollation >= 16384
          AND (SELECT NOT collisdeterministic FROM pg_collation WHERE oid = attcollation) AS nondeterministic
      FROM pg_attribute,
        LATERAL (SELECT typname, typtype, typbasetype FROM pg_type WHERE oid = atttypid OFFSET 0) t
      WHERE attrelid = ANY (?::int8[]::oid[]) AND attnum > 0 AND NOT attisdropped
      ORDER BY attrelid, attnum""";

  /** Other kinds of index, such as GIN and BRIN, do not find the few rows that match a key. */
  private static final String INDEXES =
      """
      SELECT indrelid AS oid, indkey::text, indnkeyatts, indisunique, ordered
      FROM pg_index, LATERAL (
        SELECT amname, pg_indexam_has_property(relam, 'can_order') AS ordered
        FROM pg_class c JOIN pg_am ON pg_am.oid = relam WHERE c.oid = indexrelid OFFSET 0) method
      WHERE indrelid = ANY (?::int8[]::oid[]) AND indisvalid AND indpred IS NULL
        AND (ordered OR amname = 'hash')
      ORDER BY indexrelid""";

  /** A key to a partitioned table has a copy for each partition, which is left out. */
  private static final String FOREIGN_KEYS =
      """
      SELECT conrelid AS oid, array_to_string(conkey, ' ') AS columns, {{nspname}} AS schema, {{relname}} AS name,
        ARRAY(SELECT (SELECT {{attname::text}} FROM pg_attribute WHERE attrelid = confrelid AND attnum = k)
          FROM unnest(confkey) k) AS targets
      FROM pg_constraint fk, LATERAL (SELECT nspname, relname
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = confrelid OFFSET 0) t
      WHERE conrelid = ANY (?::int8[]::oid[]) AND contype = 'f' AND (conparentid = 0
        OR conrelid <> (SELECT conrelid FROM pg_constraint WHERE oid = fk.conparentid))
      ORDER BY fk.oid""";

  private TableReader() {}

  /**
   * Reads tables by their schema-qualified names. A name maps to nothing if there is no such table
   * in a schema that the role may use, and is left out if the table is locked for now.
   */
  public static Map<RelationName, Optional<Table>> read(
      CatalogTransaction transaction, List<RelationName> names) throws SQLException {
    Set<Long> locked = new HashSet<>();
    transaction.query(LOCKED, row -> locked.add(row.getLong(1)));
    Map<RelationName, Optional<Table>> tables = new HashMap<>();
    names.forEach(name -> tables.put(name, Optional.empty()));
    Map<RelationName, Long> found = new HashMap<>();
    Map<Long, TableDraft> drafts = new HashMap<>();
    transaction.query(
        FIND,
        row -> {
          RelationName name = names.get(row.getInt("position") - 1);
          long oid = row.getLong("oid");
          tables.remove(name);
          if (!locked.contains(oid)) {
            found.put(name, oid);
            drafts.put(
                oid, new TableDraft(oid, row.getString("nspname"), row.getString("relname")));
          }
        },
        names.stream().map(RelationName::schema).toArray(String[]::new),
        names.stream().map(RelationName::name).toArray(String[]::new));
    if (!drafts.isEmpty()) {
      DraftBatch batch = new DraftBatch(transaction, drafts);
      batch.fill(STAMPS, TableReader::addStamps);
      HazardReader.fill(batch);
      batch.fill(COLUMNS, TableReader::addColumn);
      batch.fill(PARTS, TableReader::addPart);
      ShardReader.fill(batch.only(draft -> draft.citusInstalled));
      batch.fill(INDEXES, TableReader::addIndex);
      batch.fill(FOREIGN_KEYS, TableReader::addForeignKey);
      batch.fill(DEFINITIONS, TableReader::define);
      KeyReader.fill(batch);
      ProjectionReader.fill(batch);
      StatisticsReader.fill(transaction, batch.only(draft -> !draft.isSharded()));
    }
    found.forEach(
        (name, oid) -> tables.put(name, Objects.requireNonNull(drafts.get(oid)).finish()));
    return tables;
  }

  private static void addStamps(TableDraft draft, ResultSet row) throws SQLException {
    draft.addWitness(draft.witness(Kind.TABLE, row.getLong("own")));
    // A new index method comes with operator classes.
    draft.addWitness(new Witness(Kind.CASTS, "", row.getLong("casts")));
    draft.citusInstalled = row.getBoolean("citus");
  }

  private static void addColumn(TableDraft draft, ResultSet row) throws SQLException {
    draft.addColumn(
        row.getInt("attnum"),
        new Column(
            ServerText.text(row, "name"),
            ServerText.text(row, "type"),
            null,
            ServerText.orNull(row, "expression"),
            row.getBoolean("nondeterministic"),
            new Column.Declared(
                row.getLong("atttypid"),
                row.getInt("atttypmod"),
                row.getLong("attcollation"),
                row.getBoolean("enumerated")),
            row.getBoolean("not_null")),
        row.getInt("attlen"));
  }

  private static void addPart(TableDraft draft, ResultSet row) throws SQLException {
    draft.addPart(
        new TablePart(
            row.getString("relkind").charAt(0),
            row.getDouble("reltuples"),
            row.getDouble("relpages"),
            row.getDouble("pages"),
            Table.Foreign.valueOf(row.getString("wrapper")),
            row.getBoolean("insertable")),
        row.getBoolean("child"));
    Optional.ofNullable(row.getString("partition_key")).ifPresent(draft::partitionBy);
  }

  private static void define(TableDraft draft, ResultSet row) throws SQLException {
    String view = ServerText.orNull(row, "view");
    if (view == null) {
      draft.secure(ServerText.texts(row, "policies"), row.getLong("stamp"));
    } else {
      draft.defineView(view, row.getLong("stamp"));
    }
  }

  private static void addIndex(TableDraft draft, ResultSet row) throws SQLException {
    int keys = row.getInt("indnkeyatts");
    List<String> leading = draft.leadingColumns(row.getString("indkey"));
    List<String> columns = List.copyOf(leading.subList(0, Math.min(keys, leading.size())));
    if (!columns.isEmpty()) {
      boolean unique =
          row.getBoolean("indisunique") && columns.size() == keys && !draft.isInherited();
      draft.addIndex(new Index(columns, unique, row.getBoolean("ordered")));
    }
  }

  private static void addForeignKey(TableDraft draft, ResultSet row) throws SQLException {
    draft.addForeignKey(
        new ForeignKey(
            draft.leadingColumns(row.getString("columns")),
            new RelationName(ServerText.text(row, "schema"), ServerText.text(row, "name")),
            ServerText.texts(row, "targets")));
  }
}
