package io.dpsub.plan.cost;

import java.util.Map;

/**
 * What it takes to compute the query behind a relation.
 *
 * @param whole for all the rows that its reader's filters leave
 * @param lookups by column, for the rows that have one given value in it
 */
public record InputCost(double whole, Map<String, Double> lookups) {
  /** Of a table, and of a CTE that is computed elsewhere. */
  public static final InputCost NONE = new InputCost(0, Map.of());
}
