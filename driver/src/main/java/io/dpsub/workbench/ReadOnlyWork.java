package io.dpsub.workbench;

import io.dpsub.optimizer.Optimizer;
import io.dpsub.optimizer.Reading;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.StatementTimeout;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import org.postgresql.core.BaseConnection;

/** The two things that keep a query harmless: no volatile function, and a read-only transaction. */
public final class ReadOnlyWork implements AutoCloseable {
  private final StatisticsCollector collector;

  public ReadOnlyWork(TargetDatabase database) {
    collector = database.openCollector();
  }

  /** Why a query may have an effect that a read-only transaction allows. */
  public Optional<String> objection(StatementText text, SessionContext session) {
    return Optimizer.sideEffects(
            text, collector.currentCatalog(session, TargetDatabase.CATALOG_WAIT))
        .map(Reading.Refused::message);
  }

  /**
   * Starts a read-only transaction with one snapshot, in which no statement outlasts the cap or the
   * session's own limit. Roll it back when done. Nothing is set for the session, so a pooler passes
   * nothing on.
   */
  public static void begin(Connection connection, Duration cap) throws SQLException {
    begin(connection, cap, "ISOLATION LEVEL REPEATABLE READ, READ ONLY");
  }

  /** The same at the session's own isolation level, on which the cost of a rewrite depends. */
  public static void beginAsApplication(Connection connection, Duration cap) throws SQLException {
    begin(connection, cap, "READ ONLY");
  }

  private static void begin(Connection connection, Duration cap, String modes) throws SQLException {
    connection.setAutoCommit(false);
    // Sent past the dpsub driver, which would otherwise ask the server what the SET changed.
    try (Statement statement = connection.unwrap(BaseConnection.class).createStatement()) {
      // Asked apart, since a transaction that has run a query cannot adopt another's snapshot.
      ResultSet allowed = statement.executeQuery(StatementTimeout.atMost(cap.toMillis()));
      allowed.next();
      String timeout = statement.enquoteLiteral(allowed.getString(1));
      statement.getConnection().rollback();
      statement.execute("SET TRANSACTION " + modes + "; SET LOCAL statement_timeout = " + timeout);
    }
  }

  @Override
  public void close() {
    collector.close();
  }
}
