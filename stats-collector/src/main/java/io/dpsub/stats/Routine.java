package io.dpsub.stats;

import java.util.List;

/**
 * What holds for a function name, operator symbol or type name over all its overloads in all
 * schemas. The driver does not resolve types, so it takes the most careful reading.
 *
 * @param builtIn every overload is PostgreSQL's own
 * @param strict every overload returns NULL for a NULL argument
 * @param mayBeVolatile some overload that SQL can call is volatile, or calls something that is
 * @param mayReadTables some overload is a user's function that may run queries
 * @param aggregate some overload is an aggregate or window function
 * @param returnsSet some overload returns a set
 * @param maySwallowCancel some overload may reach a handler that turns a cancel into a value
 * @param readsSettings some overload may read a setting that is not an application's own
 * @param witnesses for the users' code that these facts rest on, and that there is no more
 * @param packaged every overload is PostgreSQL's own or belongs to an extension
 */
public record Routine(
    boolean builtIn,
    boolean strict,
    boolean mayBeVolatile,
    boolean mayReadTables,
    boolean aggregate,
    boolean returnsSet,
    boolean maySwallowCancel,
    boolean readsSettings,
    List<Witness> witnesses,
    boolean packaged) {

  /**
   * A scalar one without witnesses, which can swallow a cancel only by way of the tables that it
   * reads.
   */
  public Routine(
      boolean builtIn,
      boolean strict,
      boolean mayBeVolatile,
      boolean mayReadTables,
      boolean aggregate) {
    this(
        builtIn,
        strict,
        mayBeVolatile,
        mayReadTables,
        aggregate,
        false,
        mayReadTables,
        false,
        List.of(),
        builtIn);
  }

  public Routine withWitnesses(List<Witness> others) {
    return new Routine(
        builtIn,
        strict,
        mayBeVolatile,
        mayReadTables,
        aggregate,
        returnsSet,
        maySwallowCancel,
        readsSettings,
        others,
        packaged);
  }
}
