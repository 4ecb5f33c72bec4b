package io.dpsub.sql.facts;

/** The error by which a form says that it has met too many rows, so that the original must run. */
public final class GiveUp {
  public static final String MESSAGE = "dpsub: too many rows";

  private GiveUp() {}

  /**
   * An SQL expression that is true if a condition is, and raises the error if not. Plain SQL cannot
   * raise, so the message is read as a boolean.
   */
  public static String unless(String condition) {
    return "pg_catalog.boolin(pg_catalog.textout(CASE WHEN %s THEN 't' ELSE '%s' END))"
        .formatted(condition, MESSAGE);
  }
}
