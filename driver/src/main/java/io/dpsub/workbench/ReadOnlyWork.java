package io.dpsub.workbench;

import io.dpsub.optimizer.Optimizer;
import io.dpsub.optimizer.Reading;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Script;
import io.dpsub.sql.text.Token;
import io.dpsub.stats.StatementTimeout;
import io.dpsub.stats.collect.StatisticsCollector;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.postgresql.core.BaseConnection;

/** The two things that keep a query harmless: no volatile function, and a read-only transaction. */
public final class ReadOnlyWork implements AutoCloseable {
  private static final Set<String> QUERY_STARTS = Set.of("select", "with", "values", "table", "(");

  private final TargetDatabase database;
  private final StatisticsCollector collector;

  public ReadOnlyWork(TargetDatabase database) {
    this.database = database;
    collector = database.openCollector();
  }

  /** Why a statement is not one query. */
  public static Optional<String> notAQuery(WorkloadQuery query) {
    if (Script.statements(query.sql()).size() > 1) {
      return Optional.of(Reason.SEVERAL_STATEMENTS.description());
    }
    return Lexer.tokens(query.sql(), true).stream()
        .filter(token -> token.kind().significant())
        .findFirst()
        .filter(first -> !QUERY_STARTS.contains(first.text().toLowerCase(Locale.ROOT)))
        .map(
            first ->
                first.kind() == Token.Kind.WORD
                    ? first.text() + " does not start a query"
                    : "not a query");
  }

  /** Why a query may have an effect that a read-only transaction allows. */
  public Optional<String> objection(WorkloadQuery query) {
    return Optimizer.sideEffects(
            query.text(),
            collector.currentCatalog(database.sessionOf(query), TargetDatabase.CATALOG_WAIT))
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
