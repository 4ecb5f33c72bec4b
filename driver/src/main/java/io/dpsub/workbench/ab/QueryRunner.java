package io.dpsub.workbench.ab;

import io.dpsub.advisor.LastRun;
import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.evaluate.answer.Answer;
import io.dpsub.evaluate.answer.ComparedQuery;
import io.dpsub.evaluate.answer.Comparison;
import io.dpsub.monitor.Monitor;
import io.dpsub.pin.BoundValues;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.PlanThatRan;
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
public class QueryRunner implements AutoCloseable {
  private static final String CANCELED = "57014";
  private static final int FETCH_ROWS = 1_000;
  private static final long MOST_ROWS_HELD = 100_000;
  private static final long MOST_BYTES_HELD = 16 << 20;

  private final Connections connections;
  private final Connection connection;
  private final WorkloadQuery query;
  private final StatementText text;
  private final boolean prepared;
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

  /** Unless it is prepared, each run is planned anew. */
  protected QueryRunner(
      Connections connections,
      Connection connection,
      WorkloadQuery query,
      boolean prepared,
      Duration cap)
      throws SQLException {
    this.connections = connections;
    this.connection = connection;
    this.query = query;
    this.text = query.text(prepared);
    this.cap = cap;
    this.prepared = prepared;
    this.interruption = connections.bench().interruption();
    this.statement =
        text.prepared() ? connection.prepareStatement(query.sql()) : connection.createStatement();
    if (text.prepared() && !prepared) {
      statement.unwrap(PGStatement.class).setPrepareThreshold(0);
    }
    // The server enforces the cap; this tells the driver that there is one.
    statement.setQueryTimeout((int) cap.toSeconds() + 1);
  }

  public Run run() throws SQLException, IOException {
    connections.awaitEvaluator();
    ReadOnlyWork.beginAsApplication(connection, cap);
    try {
      return execute(streams, false);
    } finally {
      connection.rollback();
    }
  }

  /** A run that learns the size of the answer, and is safe whatever that is. */
  public Run explore() throws SQLException, IOException {
    connections.awaitEvaluator();
    ReadOnlyWork.beginAsApplication(connection, cap);
    try {
      return execute(true, true);
    } finally {
      connection.rollback();
    }
  }

  /** A run in the caller's transaction that keeps its answer, unless it is capped. */
  public Run runForAnswer() throws SQLException, IOException {
    return execute(streams, true);
  }

  /** Those of the answer that was kept, if any. */
  public @Nullable Long answerRows() {
    return answer == null ? null : answer.rowCount();
  }

  /** In the transaction that both answers come from. Nothing unless both were kept. */
  public Optional<Comparison> compare(QueryRunner other) throws SQLException, IOException {
    return answer == null || other.answer == null
        ? Optional.empty()
        : Optional.of(
            Comparison.of(
                answer,
                other.answer,
                ComparedQuery.of(
                    text, connections.bench().read(text), BoundValues.of(query.values()), 0),
                connections.baseline()));
  }

  public boolean sawLargeAnswer() {
    return rowsSeen > MOST_ROWS_HELD || bytesSeen > MOST_BYTES_HELD;
  }

  /** Whether the query raised an error on this side. */
  public boolean failed() {
    return failed;
  }

  /** From now on rows come through a cursor. */
  public void stream() {
    streams = true;
  }

  /** The name of the latest rewrite that answered, or the original's if none did. */
  public String lastRewrite() {
    return lastRewrite.name();
  }

  /** That rewrite, or else the original. */
  public PlanThatRan plan(boolean rewritten) {
    return new PlanThatRan(
        connections.bench(), query, prepared, rewritten ? lastRewrite : Recipe.NATIVE);
  }

  /** Whether the driver has nothing left to try for the latest run. */
  public boolean settled() throws SQLException {
    connections.awaitEvaluator();
    return statement.unwrap(LastRun.class).settled();
  }

  /**
   * Why the driver last sent the query as written.
   *
   * @param bar what keeps it from rewriting the query at all, or nothing
   * @param millis the time that the query takes
   */
  public String whyLeftAlone(String bar, boolean settled, double millis) {
    if (leftAlone != Reason.TURNED_OFF && !bar.isEmpty()) {
      return bar;
    } else if (leftAlone != Reason.NOT_MEASURED_FASTER) {
      return leftAlone == null ? "its rewrite was undone" : leftAlone.description();
    } else if (settled || millis * 1e6 < ObservedRun.SLOW_NANOS) {
      return settled ? "no faster plan" : "too quick to be worth measuring";
    }
    String obstacle = Monitor.global().getSideConnectionObstacle();
    return obstacle.isEmpty() ? "still learning" : "not measured: " + obstacle;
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
    if (statement instanceof PreparedStatement bound) {
      query.bind(bound);
      return bound.executeQuery();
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
