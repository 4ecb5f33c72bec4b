package io.dpsub.evaluate.explain;

import io.dpsub.pin.Errors;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;
import org.postgresql.core.BaseConnection;

/**
 * Runs PL/pgSQL under a deadline, in a block that catches every error so that the server logs none.
 * Everything is done inside a savepoint that closing rolls back.
 */
final class QuietBlock implements AutoCloseable {
  /** A name for a statement that a block prepares. Closing deallocates it. */
  static final String PREPARED = "dpsub_screening";

  /** The server's timer starts before the block's own work does. */
  private static final long ENTERING_NANOS = 200_000;

  /** An error comes back as an exclamation mark, its SQLSTATE and its message. */
  private static final int MESSAGE_START = 6;

  /**
   * A timeout just after the block would be logged, so a run that ends close to its deadline waits
   * for it inside. The variable outlives the error.
   */
  private static final String BLOCK =
      """
      DECLARE outcome pg_catalog.text; plan pg_catalog.text; v pg_catalog.text[]; BEGIN
        %s
        PERFORM pg_catalog.set_config('dpsub.outcome', outcome, true),
          pg_catalog.set_config('statement_timeout', '0', true),
          CASE WHEN pg_catalog.clock_timestamp() > pg_catalog.statement_timestamp()
            + pg_catalog.current_setting('dpsub.nearly')::pg_catalog.interval
          THEN pg_catalog.pg_sleep(0.1) END;
      EXCEPTION WHEN query_canceled OR OTHERS THEN
        PERFORM pg_catalog.set_config('dpsub.outcome', coalesce(outcome, '!' || SQLSTATE || SQLERRM), true),
          pg_catalog.set_config('statement_timeout', '0', true);
      END""";

  private static final String DEALLOCATE =
      "DO $$ BEGIN DEALLOCATE "
          + PREPARED
          + "; EXCEPTION WHEN invalid_sql_statement_name THEN END $$";

  /** The text that the statements left in {@code outcome}, or else why there is none. */
  record Result(@Nullable String text, Explained otherwise) {}

  private final BaseConnection connection;
  private final Map<String, String> pending;
  private final LongConsumer busy;
  private final String prelude;
  private final long mostMillis;
  private boolean begun;
  private final boolean prepares;

  /**
   * Sends nothing yet.
   *
   * @param settings hold for every run, and reach the server as bound values
   * @param prelude statements that start each run
   * @param busy hears the nanoseconds of each round trip
   */
  QuietBlock(
      BaseConnection connection,
      Map<String, String> settings,
      String prelude,
      long mostMillis,
      LongConsumer busy) {
    this.prelude = prelude;
    this.mostMillis = mostMillis;
    this.busy = busy;
    this.connection = connection;
    pending = new LinkedHashMap<>(settings);
    prepares = settings.getOrDefault("dpsub.sql", "").contains("PREPARE " + PREPARED);
  }

  /**
   * Runs statements that end by assigning to {@code outcome}. They may use the text {@code plan}
   * and the array {@code v}.
   *
   * @param last whether to roll back in the same round trip
   * @throws SQLException if somebody else cancelled them, or they waited too long for a lock
   */
  Result run(String statements, long deadlineNanos, boolean last) throws SQLException {
    long millis = Math.min(mostMillis, (deadlineNanos + ENTERING_NANOS) / 1_000_000 + 1);

    pending.put("dpsub.nearly", (millis - 0.4) + " ms");
    pending.put("statement_timeout", Long.toString(millis));
    long start = System.nanoTime();
    String outcome;
    try {
      outcome = send(BLOCK.formatted(prelude + statements), last);
    } catch (SQLException e) {
      // On a busy server the deadline can pass before the block is entered.
      if (!Errors.isCancel(e)) {
        throw e;
      }
      outcome = "!" + e.getSQLState();
    }
    if (!outcome.startsWith("!")) {
      return new Result(outcome, new Explained.Overran());
    }
    Explained.Failed failed =
        new Explained.Failed(outcome.substring(1, MESSAGE_START), outcome.substring(MESSAGE_START));
    SQLException error = failed.asException();
    if (Errors.isCancel(error) && System.nanoTime() - start >= millis * 1_000_000) {
      return new Result(null, new Explained.Overran());
    }
    if (Errors.belongsToCaller(error)) {
      throw error;
    }
    return new Result(null, failed);
  }

  private String send(String block, boolean last) throws SQLException {
    String sql =
        (begun ? "" : "SAVEPOINT dpsub_explain; ")
            + "SELECT "
            + String.join(
                ", ",
                Collections.nCopies(pending.size(), "pg_catalog.set_config(?, ?, true) IS NULL"))
            + "; DO '"
            + connection.escapeLiteral(block)
            + "'; SELECT pg_catalog.current_setting('dpsub.outcome')"
            + (last ? "; ROLLBACK TO dpsub_explain; " + release() : "");
    int results = begun ? 2 : 3;
    try (PreparedStatement statement = unnamed(connection, sql)) {
      int marker = 1;
      for (Map.Entry<String, String> setting : pending.entrySet()) {
        statement.setString(marker++, setting.getKey());
        statement.setString(marker++, setting.getValue());
      }
      pending.clear();
      begun = true;
      long start = System.nanoTime();
      try {
        statement.execute();
      } finally {
        busy.accept(System.nanoTime() - start);
      }
      begun = !last;
      for (int i = 0; i < results; i++) {
        statement.getMoreResults();
      }
      ResultSet outcome = statement.getResultSet();
      outcome.next();
      return outcome.getString(1);
    }
  }

  /** One that leaves no prepared statement on the server, and reads its rows at once. */
  static PreparedStatement unnamed(Connection connection, String sql) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statement.unwrap(PGStatement.class).setPrepareThreshold(0);
    statement.setFetchSize(0);
    return statement;
  }

  /** A prepared statement outlives a rollback, and would meet a pooler's next client. */
  @Override
  public void close() throws SQLException {
    if (begun) {
      connection.execSQLUpdate("ROLLBACK TO dpsub_explain");
      connection.execSQLUpdate(release());
    }
  }

  private String release() {
    return "RELEASE dpsub_explain" + (prepares ? "; " + DEALLOCATE : "");
  }
}
