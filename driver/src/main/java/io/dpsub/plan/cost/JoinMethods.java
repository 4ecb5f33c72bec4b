package io.dpsub.plan.cost;

/** Which join methods a plan must expect from the server. */
public enum JoinMethods {
  /** Any, with the risk that it runs a nested loop where it has no index to search. */
  ANY,
  /** Any, hoping that it takes a hash join where it has no index. Only a trial may hope so. */
  HOPEFUL,
  /** Nested loops are turned off. */
  NO_NESTED_LOOPS
}
