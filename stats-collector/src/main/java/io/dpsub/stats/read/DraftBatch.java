package io.dpsub.stats.read;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** The tables that are being read together, by object id. */
record DraftBatch(CatalogTransaction transaction, Map<Long, TableDraft> drafts) {
  /** Adds one row of a catalog query to the table that it is about. */
  @FunctionalInterface
  interface Filler {
    void fill(TableDraft draft, ResultSet row) throws SQLException;
  }

  DraftBatch only(Predicate<TableDraft> wanted) {
    Map<Long, TableDraft> some = new HashMap<>(drafts);
    some.values().removeIf(wanted.negate());
    return new DraftBatch(transaction, some);
  }

  /** Runs a query that takes the object ids as an array and returns one in its column "oid". */
  void fill(String sql, Filler filler) throws SQLException {
    if (drafts.isEmpty()) {
      return;
    }
    transaction.query(
        sql,
        row -> filler.fill(Objects.requireNonNull(drafts.get(row.getLong("oid"))), row),
        (Object) drafts.keySet().stream().mapToLong(Long::longValue).toArray());
  }
}
