package io.dpsub.stats.read;

import io.dpsub.stats.Sharding;
import io.dpsub.stats.Witness;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Reads how Citus distributes tables, and their sizes and statistics, which only workers have. */
final class ShardReader {
  private static final String SHARDING =
      """
      SELECT wanted AS oid, %s AS stamp, partmethod, colocationid,
        {{column_to_column_name(logicalrelid, partkey)}} AS spread,
        (SELECT count(*) FROM pg_dist_shard WHERE logicalrelid = wanted) AS shards,
        EXISTS (SELECT FROM pg_dist_shard JOIN pg_dist_placement USING (shardid)
          JOIN pg_dist_local_group USING (groupid) WHERE logicalrelid = wanted) AS here
      FROM unnest(?::int8[]::oid[]) wanted LEFT JOIN pg_dist_partition ON logicalrelid = wanted"""
          .formatted(Witness.Kind.SHARDING.stampOf("wanted"));

  /** A row for each shard's size, and for each column of the largest. It waits for no lock. */
  private static final String ON_A_WORKER =
      """
      WITH RECURSIVE family(oid, member) AS (
        SELECT root, to_regclass(shard)::oid FROM unnest(%%L::int8[], %%L::text[]) s(root, shard)
        UNION SELECT oid, inhrelid FROM family JOIN pg_inherits ON inhparent = member),
      parts AS (
        SELECT f.oid, relname, relnamespace, reltuples, relpages,
          row_number() OVER (PARTITION BY f.oid ORDER BY reltuples DESC, member) AS place
        FROM family f JOIN pg_class c ON c.oid = member AND relkind <> 'p')
      SELECT json_agg(found) FROM (
        SELECT to_json(c) FROM parts c
        UNION ALL SELECT to_json(one) FROM (
          SELECT c.oid, reltuples, s.* FROM parts c, %s WHERE place <= %%s AND reltuples > 0) one
        ) rows(found)"""
          .formatted(StatisticsReader.COLUMNS_OF_C.replace("{{", "").replace("}}", ""));

  /** One copy of each shard counts. A worker is asked once, as our role, and may fail to answer. */
  private static final String SHARDS =
      """
      WITH placed AS (
        SELECT DISTINCT ON (shardid) logicalrelid::oid AS root, nodename, nodeport,
          format('%%s.%%I', relnamespace::regnamespace, name[cardinality(name)]) AS shard
        FROM pg_dist_shard JOIN pg_dist_placement USING (shardid) JOIN pg_dist_node USING (groupid)
          JOIN pg_class c ON c.oid = logicalrelid, parse_ident(shard_name(logicalrelid, shardid)) name
        WHERE logicalrelid = ANY (?::int8[]::oid[]) AND isactive AND noderole = 'primary'
        ORDER BY shardid, groupid),
      asked AS (
        SELECT array_agg(nodename) AS hosts, array_agg(nodeport) AS ports, array_agg(sql) AS sqls
        FROM (SELECT nodename, nodeport, format(%s, array_agg(root), array_agg(shard),
                greatest(1, %d / count(*) OVER ())) AS sql
              FROM placed GROUP BY 1, 2) node)
      SELECT oid, reltuples, relpages, {{attname}} AS attname, avg_width, null_frac, n_distinct,
        correlation, most_common_freqs, {{common}} AS common, {{histogram}} AS histogram
      FROM asked, master_run_on_worker(hosts, ports, sqls, true),
        json_to_recordset(CASE WHEN success THEN nullif(result, '')::json END) AS found(
          oid int8, reltuples float4, relpages int8, attname text, avg_width int, null_frac float4,
          n_distinct float4, correlation float4, most_common_freqs float4[], common text, histogram text)"""
          .formatted(Witness.literal(ON_A_WORKER), StatisticsReader.MOST_PARTITIONS);

  private ShardReader() {}

  /** For tables of a database that has Citus, once their parts are read and before their keys. */
  static void fill(DraftBatch batch) throws SQLException {
    batch.fill(SHARDING, ShardReader::addSharding);
    batch.only(TableDraft::isSharded).fill(SHARDS, ShardReader::addShard);
  }

  private static void addSharding(TableDraft draft, ResultSet row) throws SQLException {
    draft.addWitness(draft.witness(Witness.Kind.SHARDING, row.getLong("stamp")));
    String method = row.getString("partmethod");
    if (method != null) {
      int shards = row.getInt("shards");
      draft.shard(
          new Sharding(
              ServerText.orNull(row, "spread"),
              row.getInt("colocationid"),
              shards,
              shards > 1 && row.getBoolean("here")),
          method.equals("h"));
    }
  }

  private static void addShard(TableDraft draft, ResultSet row) throws SQLException {
    if (row.getObject("relpages") == null) {
      StatisticsReader.addPartitionColumn(draft, row);
    } else {
      draft.addShard(row.getDouble("reltuples"), row.getDouble("relpages"));
    }
  }
}
