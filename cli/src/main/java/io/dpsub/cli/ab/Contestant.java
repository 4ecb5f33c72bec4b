package io.dpsub.cli.ab;

import io.dpsub.advisor.LastRun;
import io.dpsub.evaluate.answer.Answer;
import io.dpsub.monitor.Monitor;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.ReadOnlyWork;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;

/** Runs one query on one connection as an application would, each time in its own transaction. */
final class Contestant implements AutoCloseable {
  private static final String CANCELED = "57014";
  private static final int FETCH_ROWS = 1_000;
  private static final long MOST_ROWS_HELD = 100_000;
  private static final long MOST_BYTES_HELD = 16 << 20;

  final RunTimes sample = new RunTimes();

  private final Connections connections;
  private final Connection connection;
  private final WorkloadQuery query;
  private final StatementText text;
  private final Duration cap;
  private final Interruption interruption;
  private final Statement statement;
  private boolean streams;
  private boolean failed;
  private long deadline;
  private long rowsSeen;
  private long bytesSeen;
  private @Nullable Answer answer;
  private @Nullable Reason leftAlone;
  private Recipe lastRewrite = Recipe.NATIVE;

  Contestant(
      Connections connections, Connection connection, WorkloadQuery query, AbSettings settings)
      throws SQLException {
    this.connections = connections;
    this.connection = connection;
    this.query = query;
    this.text = query.text(settings.prepared());
    this.cap = settings.cap();
    this.interruption = connections.bench().interruption();
    this.statement =
        text.prepared() ? connection.prepareStatement(query.sql()) : connection.createStatement();
    if (text.prepared() && !settings.prepared()) {
      statement.unwrap(PGStatement.class).setPrepareThreshold(0);
    }
    // The server enforces the cap; this tells the driver that there is one.
    statement.setQueryTimeout((int) cap.toSeconds() + 1);
  }

  Run run() throws SQLException, IOException {
    connections.awaitEvaluator();
    ReadOnlyWork.beginAsApplication(connection, cap);
    try {
      return execute(streams, false);
    } finally {
      connection.rollback();
    }
  }

  /** A run that learns the size of the answer, and is safe whatever that is. */
  Run explore() throws SQLException, IOException {
    connections.awaitEvaluator();
    ReadOnlyWork.beginAsApplication(connection, cap);
    try {
      return execute(true, true);
    } finally {
      connection.rollback();
    }
  }

  /** A run in the caller's transaction that keeps its {@link #answer}. */
  Run runForAnswer() throws SQLException, IOException {
    return execute(streams, true);
  }

  /** Null after a capped run. */
  @Nullable Answer answer() {
    return answer;
  }

  boolean sawLargeAnswer() {
    return rowsSeen > MOST_ROWS_HELD || bytesSeen > MOST_BYTES_HELD;
  }

  /** Whether the query raised an error on this side. */
  boolean failed() {
    return failed;
  }

  /** From now on rows come through a cursor. */
  void stream() {
    streams = true;
  }

  /** The latest rewrite that answered, or the original if none did. */
  Recipe lastRewrite() {
    return lastRewrite;
  }

  /** Whether the driver has nothing left to try for the latest run. */
  boolean settled() throws SQLException {
    connections.awaitEvaluator();
    return statement.unwrap(LastRun.class).settled();
  }

  /** Why the driver last sent the query as written. */
  Optional<Reason> leftAlone() {
    return Optional.ofNullable(leftAlone);
  }

  private Run execute(boolean streamed, boolean keepAnswer) throws SQLException, IOException {
    statement.setFetchSize(streamed ? FETCH_ROWS : 0);
    interruption.watch(statement);
    if (keepAnswer) {
      dropAnswer();
    }
    rowsSeen = 0;
    Monitor monitor = Monitor.global();
    Map<String, Long> reasons = monitor.getLeftAloneByReason();

    long sent = monitor.getRewritten();
    long start = System.nanoTime();
    deadline = start + cap.toNanos();
    try (ResultSet rows = send()) {
      long end = System.nanoTime();
      if (keepAnswer) {
        answer = Answer.read(text, rows, () -> rows.next() && countRow());
        bytesSeen = answer.bytes();
      }
      boolean more = streamed;
      while (more) {
        more = rows.next() && countRow();
      }
      end = streamed ? System.nanoTime() : end;
      Recipe recipe =
          statement.isWrapperFor(LastRun.class)
              ? statement.unwrap(LastRun.class).recipe()
              : Recipe.NATIVE;
      lastRewrite = recipe.isNative() ? lastRewrite : recipe;
      return new Run((end - start) / 1e6, false, !recipe.isNative());
    } catch (SQLException e) {
      if (!CANCELED.equals(e.getSQLState())
          || System.nanoTime() - deadline < 0
          || interruption.requested()) {
        failed = true;
        throw e;
      }
      return new Run((double) cap.toMillis(), true, monitor.getRewritten() > sent);
    } finally {
      monitor.getLeftAloneByReason().entrySet().stream()
          .filter(count -> !count.getValue().equals(reasons.get(count.getKey())))
          .forEach(count -> leftAlone = Reason.valueOf(count.getKey()));
    }
  }

  private ResultSet send() throws SQLException {
    if (statement instanceof PreparedStatement prepared) {
      query.bind(prepared);
      return prepared.executeQuery();
    }
    return statement.executeQuery(text.original());
  }

  /** The server's timeout starts again with each fetch, so a cursor needs one of ours. */
  private boolean countRow() throws SQLException {
    boolean overdue = statement.getFetchSize() > 0 && System.nanoTime() - deadline > 0;
    rowsSeen++;
    if (overdue || interruption.requested()) {
      throw new SQLException("canceled", CANCELED);
    }
    return true;
  }

  private void dropAnswer() throws IOException {
    if (answer != null) {
      answer.close();
      answer = null;
    }
  }

  @Override
  public void close() throws SQLException, IOException {
    try (statement) {
      dropAnswer();
    }
  }
}
