package io.dpsub.plan.grouping;

/** The forms that a search may give a group. */
public enum GroupForms {
  BOTH,
  /** Lateral aggregates, for when few keys are used. */
  LOOKUPS,
  /** Grouped tables, for when most are. */
  TABLES
}
