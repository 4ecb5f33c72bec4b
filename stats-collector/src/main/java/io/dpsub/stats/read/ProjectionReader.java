package io.dpsub.stats.read;

import io.dpsub.stats.ProjectionDefinition;
import io.dpsub.stats.TableProjection;
import io.dpsub.stats.Witness;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Finds the projections of tables, and asks each whether it is fresh. */
final class ProjectionReader {
  /**
   * Anyone who may create in the schema could make such a view. It counts only if its owner could
   * change the table as well. The text in the comment narrows the search; the parse decides.
   */
  private static final String VIEWS =
      """
      SELECT t.oid, v.oid AS view, v.relname, {{description}} AS definition, %s AS stamp,
        has_function_privilege(session_user, to_regproc(format('dpsub.%%s__maintain', v.relname)), 'EXECUTE') AS maintainable
      FROM (SELECT oid FROM pg_namespace WHERE nspname = 'dpsub' AND has_schema_privilege(oid, 'USAGE') OFFSET 0) n,
        LATERAL (SELECT left(proname, -7)::name AS name, proowner FROM pg_depend JOIN pg_proc p ON p.oid = objid
          WHERE (refclassid, refobjid, classid) = ('pg_namespace'::regclass, n.oid, 'pg_proc'::regclass)
            AND prosecdef AND pronargs = 0 AND proname ~ '^[a-z0-9_]+__parts$' OFFSET 0) routine,
        pg_class v, obj_description(v.oid, 'pg_class') description, pg_class t
      WHERE (v.relname, v.relnamespace, v.relowner, v.relkind) = (name, n.oid, proowner, 'v')
        AND t.oid = ANY (?::int8[]::oid[]) AND strpos(description, to_json(t.relname)::text) > 0
        AND pg_has_role(v.relowner, t.relowner, 'USAGE') AND has_table_privilege(v.oid, 'SELECT')
        AND has_table_privilege(t.oid, 'SELECT') AND NOT row_security_active(t.oid)
      ORDER BY v.relname"""
          .formatted(Witness.Kind.VIEW.stampOf("v.oid"));

  private static final String STATE =
      """
      SELECT bool_or(covered), coalesce(sum(greatest(reltuples, 0)) FILTER (WHERE NOT covered), 0)
        + (SELECT greatest(reltuples, 1) FROM pg_class WHERE oid = 'dpsub.%1$s__rows'::regclass)
      FROM dpsub.%1$s__parts() LEFT JOIN pg_class ON oid = part""";

  private record Found(
      TableDraft table,
      String name,
      ProjectionDefinition definition,
      Witness witness,
      boolean maintainable) {}

  private ProjectionReader() {}

  static void fill(DraftBatch batch) throws SQLException {
    List<Found> found = new ArrayList<>();
    batch.fill(
        VIEWS,
        (table, row) -> {
          ProjectionDefinition definition =
              ProjectionDefinition.parse(ServerText.orNull(row, "definition")).orElse(null);
          if (definition != null && definition.source().equals(table.name())) {
            Witness witness =
                new Witness(Witness.Kind.VIEW, row.getString("view"), row.getLong("stamp"));
            found.add(
                new Found(
                    table,
                    row.getString("relname"),
                    definition,
                    witness,
                    row.getBoolean("maintainable")));
          }
        });
    for (Found each : found) {
      add(batch.transaction(), each);
    }
  }

  /** One that is damaged must not keep its table from being read. */
  private static void add(CatalogTransaction transaction, Found found) throws SQLException {
    transaction.execute("SAVEPOINT projection");
    try {
      transaction.query(
          STATE.formatted(found.name),
          row -> {
            // In steps, so that a few writes make no statement be planned anew.
            double rows =
                Math.pow(2, Math.round(2 * Math.log(row.getDouble(2)) / Math.log(2)) / 2.0);
            found.table.addProjection(
                new TableProjection(
                    found.name,
                    found.definition,
                    Math.rint(rows),
                    found.witness,
                    row.getBoolean(1),
                    found.maintainable));
          });
    } catch (SQLException damaged) {
      transaction.execute("ROLLBACK TO projection");
    }
  }
}
