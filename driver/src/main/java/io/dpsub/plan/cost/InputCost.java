package io.dpsub.plan.cost;

import java.util.Map;

/**
 * What it takes to compute the query behind a relation.
 *
 * @param whole for all the rows that its reader's filters leave
 * @param mostRows how many those are, where the estimate of the query does not show it
 * @param lookups by column, for the rows that have one given value in it
 */
public record InputCost(double whole, double mostRows, Map<String, Double> lookups) {
  /** Of a table, and of a CTE that is computed elsewhere. */
  public static final InputCost NONE = of(0);

  /** Of a query that is computed whole. */
  public static InputCost of(double whole) {
    return new InputCost(whole, Double.POSITIVE_INFINITY, Map.of());
  }
}
