package io.dpsub.evaluate.explain;

import java.util.Set;

/**
 * One job of a Citus plan. Each of its tasks reads its shards of the tables in one snapshot.
 *
 * @param repartitioned how many inputs it repartitions. If any, the plan names no table
 * @param shown false if a worker gave no plan
 */
public record ShardRead(Set<String> tables, int tasks, int repartitioned, boolean shown) {}
