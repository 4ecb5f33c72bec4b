package io.dpsub.sql.facts;

import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;

/** Finds the functions, operators and casts that another plan must not call more or less often. */
public final class Effects {
  private Effects() {}

  public static void requireNoVolatileCall(CatalogFacts catalog) {
    catalog
        .routines()
        .forEach(
            (name, routine) -> {
              if (routine.mayBeVolatile()) {
                throw new Refusal(Reason.VOLATILE_FUNCTION, name);
              }
            });
  }

  /** The plans that such a function caches under our settings would outlive the statement. */
  public static void requireNoQueryInCall(CatalogFacts catalog) {
    catalog
        .routines()
        .forEach(
            (name, routine) -> {
              if (routine.mayReadTables()) {
                throw new Refusal(Reason.FUNCTION_READS_TABLES, name);
              }
            });
  }
}
