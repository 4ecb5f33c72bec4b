package io.dpsub.stats.read;

import io.dpsub.stats.UniqueKey;
import io.dpsub.stats.Witness.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Reads the unique indexes that an answer may rest on. */
final class KeyReader {
  /**
   * Each column must be compared as ORDER BY compares it: in its own collation, and by the default
   * class of its type, or else of the type that stands in for it, as text does for varchar. From
   * version 18 a column can be NOT NULL while old rows are unchecked.
   */
  private static final String KEYS =
      """
      SELECT indrelid AS oid, columns, %s AS indexes_stamp
      FROM pg_index i, LATERAL (
        SELECT array_agg({{attname::text}} ORDER BY position) AS columns, count(*) AS sound
        FROM generate_series(0, indnkeyatts - 1) position, LATERAL (
          SELECT attname FROM pg_attribute, pg_type declared, pg_type base, pg_opclass class,
            pg_type compared
          WHERE attrelid = indrelid AND attnum = indkey[position] AND attnotnull
            AND attcollation = indcollation[position] AND declared.oid = atttypid
            AND base.oid = COALESCE(NULLIF(declared.typbasetype, 0), atttypid)
            AND class.oid = indclass[position] AND opcdefault AND compared.oid = opcintype
            AND opcmethod = (SELECT oid FROM pg_am WHERE amname = 'btree')
            AND (opcintype = base.oid OR base.typtype <> 'd'
              AND (compared.typtype = 'p' OR compared.typispreferred)
              AND (SELECT count(*) FROM pg_opclass WHERE opcmethod = class.opcmethod
                AND opcintype = base.oid AND opcdefault) = 0)
            AND (SELECT count(*) FROM pg_constraint WHERE conrelid = attrelid AND contype = 'n'
              AND conkey[1] = attnum AND NOT convalidated) = 0
          OFFSET 0) a) key
      WHERE indrelid = ANY (?::int8[]::oid[]) AND indisunique AND indisvalid AND indimmediate
        AND indpred IS NULL AND sound = indnkeyatts
        AND (SELECT relkind = 'p' OR NOT relhassubclass FROM pg_class WHERE oid = indrelid)
      ORDER BY indexrelid"""
          .formatted(Kind.UNIQUE_INDEXES.stampOf("i.indrelid"));

  private KeyReader() {}

  static void fill(DraftBatch batch) throws SQLException {
    batch.fill(KEYS, KeyReader::addKey);
  }

  private static void addKey(TableDraft draft, ResultSet row) throws SQLException {
    draft.addKey(
        new UniqueKey(
            ServerText.texts(row, "columns"),
            List.of(draft.witness(Kind.UNIQUE_INDEXES, row.getLong("indexes_stamp")))));
  }
}
