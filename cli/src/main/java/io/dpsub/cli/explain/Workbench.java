package io.dpsub.cli.explain;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.Execution;
import io.dpsub.advisor.Rewriting;
import io.dpsub.cli.console.Interruption;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.workload.ReadOnlyGuard;
import io.dpsub.cli.workload.WorkloadQuery;
import io.dpsub.config.Options;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.PinnedQuery;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** A plain connection and an advisor that sees the same session, for trying plans on queries. */
public record Workbench(
    Connection connection,
    ServerSession session,
    Advisor advisor,
    Options options,
    Interruption interruption)
    implements AutoCloseable {

  /** Work inside one snapshot. */
  @FunctionalInterface
  public interface Work<T> {
    T run() throws SQLException, IOException;
  }

  public static Workbench open(Server server, Interruption interruption) throws SQLException {
    Options options = server.options();
    Connection connection = server.connect();
    try {
      ServerSession session = ServerSession.read(connection);
      Advisor advisor = Advisor.open(server.identity(), server.source(), options);
      return new Workbench(connection, session, advisor, options, interruption);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Runs work in a read-only transaction in which no statement outlasts the cap. */
  public <T> T readOnly(Duration cap, Work<T> work) throws SQLException, IOException {
    ReadOnlyGuard.begin(connection, cap);
    try {
      return work.run();
    } finally {
      if (!connection.isClosed()) {
        connection.rollback();
      }
    }
  }

  /** The query as the driver sees it when an application sends it. */
  public Execution execution(WorkloadQuery query, boolean prepared) {
    StatementText text = prepared ? StatementText.of(query.sql(), true, true) : query.text();
    return Execution.of(text, query.values(), session.context());
  }

  /** A rewrite with the execution's values bound, and with words such as EXPLAIN before it. */
  public PinnedQuery pinned(String prefix, Rewriting rewriting, Execution execution)
      throws SQLException {
    RewrittenSql sql = rewriting.sql();
    PinnedQuery query =
        PinnedQuery.open(
            connection,
            session.pin(options.pin(), rewriting.order()),
            new RewrittenSql(prefix + sql.text(), sql.parameterOrder()),
            execution.text().prepared());
    query.bind(execution.parameters());
    return query;
  }

  /**
   * Runs a plan under EXPLAIN ANALYZE. Nothing if it passed the deadline, or if a rewrite raised an
   * error. An error of the original is thrown.
   */
  public Optional<ServerPlan> analyze(Rewriting rewriting, Execution execution, int deadlineMillis)
      throws SQLException {
    try (PinnedQuery query = pinned(ServerPlan.EXPLAIN, rewriting, execution)) {
      interruption.watch(query.statement());
      Outcome outcome = query.run(deadlineMillis);
      if (outcome instanceof Outcome.Failed failed && rewriting.plan().isNative()) {
        throw failed.cause();
      }
      return outcome instanceof Outcome.Rows answer && answer.rows().next()
          ? Optional.of(ServerPlan.parse(answer.rows().getString(1)))
          : Optional.empty();
    }
  }

  /** Throws what the server says about a query that it cannot plan. Nothing is run. */
  public void validate(WorkloadQuery query) throws SQLException {
    try (PreparedStatement explain =
        connection.prepareStatement("EXPLAIN (ANALYZE false) " + query.sql())) {
      query.bind(explain);
      interruption.watch(explain);
      explain.execute();
    }
  }

  @Override
  public void close() throws SQLException {
    advisor.close();
    connection.close();
  }
}
