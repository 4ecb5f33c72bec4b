package io.dpsub.stats;

/** SQL for deadlines of ours, which may shorten the administrator's limit but never lengthen it. */
public final class StatementTimeout {
  /** An expression: the limit in force in milliseconds, or NULL. */
  public static final String IN_FORCE = millisOf("statement_timeout");

  private StatementTimeout() {}

  /** The same for any timeout, also one that the server is too old to have. */
  public static String millisOf(String setting) {
    return "nullif(1000 * extract(epoch FROM pg_catalog.current_setting('%s', true)::interval), 0)::bigint"
        .formatted(setting);
  }

  /**
   * A query that sets a deadline for the rest of the transaction. Up to version 15,
   * pg_stat_statements would keep an entry for each value of a {@code SET}.
   */
  public static String atMost(long millis) {
    return "SELECT pg_catalog.set_config('statement_timeout', least(%s, %s)::pg_catalog.text, true)"
        .formatted(Math.max(1, Math.min(millis, Integer.MAX_VALUE)), IN_FORCE);
  }
}
