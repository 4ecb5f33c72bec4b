package io.dpsub.evaluate;

import io.dpsub.evaluate.Forms.Pinned;
import io.dpsub.evaluate.answer.Answer;
import io.dpsub.evaluate.answer.ComparedQuery;
import io.dpsub.evaluate.answer.Comparison;
import io.dpsub.evaluate.answer.RowLayout;
import io.dpsub.optimizer.Form;
import io.dpsub.pin.Errors;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.PinnedQuery;
import io.dpsub.pin.RowBound;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.stats.Witness;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;

/**
 * Runs one form as the application would: the original bare, and a rewrite through its pin. Only
 * the rows come reduced, so that no answer can fill the heap.
 */
final class FormRuns implements Measurements.Runs {
  /** The rows are counted here, as they pass. */
  private static final RowBound UNCHECKED = new RowBound(PinnedQuery.ANY_ROWS, 0, false);

  private static final int LEAST_SHARE_FOR_ANOTHER_RUN = 10;
  private static final int MOST_TIED_PAGES = 16;

  /**
   * The SQLSTATE by which {@link #tied} ends a job. No run keeps an error of its class to itself.
   */
  static final String TIED = "40T00";

  /**
   * What the server keeps of a prepared statement.
   *
   * @param generic whether it keeps the plan, and so plans only in the first run
   * @param planningNanos what that takes, or the largest value if it is unknown
   */
  record Caching(boolean generic, long planningNanos) {
    static final Caching NONE = new Caching(false, 0);
  }

  private final Job job;
  private final Form form;
  private final Pinned pinned;
  private final Answers answers;
  private final RunLimits limits;
  private final LongSupplier clock;
  private final Caching caching;

  /** A text that pgjdbc has named before would have an old plan, and get its rows in binary. */
  private final String mark =
      " /* dpsub measurement " + ThreadLocalRandom.current().nextInt(1 << 30) + " */";

  /** Whether it must fail without running. */
  boolean refused;

  /** On Citus, it knows whether a failure can be held against the form. */
  @Nullable ShardMeasurements shards;

  private int fetchSize;
  private @Nullable Answer answer;

  /** How the answers of one job are read and compared. */
  record Answers(ComparedQuery query, RowLayout layout) {}

  FormRuns(
      Job job,
      Pinned pinned,
      Caching caching,
      Answers answers,
      RunLimits limits,
      LongSupplier clock) {
    this.job = job;
    this.pinned = pinned;
    this.caching = caching;
    this.answers = answers;
    this.limits = limits;
    this.clock = clock;
    form = pinned.form();
    int most = answers.layout().mostRowsHeld();
    boolean large = Math.max((double) job.rows(), job.state().plans.answerRows()) > most;
    fetchSize =
        job.call().fetchSize() == 0 && large ? most : Math.min(job.call().fetchSize(), most);
  }

  @Override
  public Tried run(long deadlineNanos) throws SQLException {
    boolean plans = answer == null && caching.generic();
    Tried run = refused ? Tried.out(form.recipe()) : once(deadlineNanos);
    int most = answers.layout().mostRowsHeld();
    if (answer != null && fetchSize == 0 && answer.rowCount() > most) {
      // The server has left out the rest, which only a cursor can bring.
      close();
      answer = null;
      fetchSize = most;
      run = once(deadlineNanos);
    }
    if (!plans || !run.finished()) {
      return run;
    }
    return caching.planningNanos() < run.nanos() / LEAST_SHARE_FOR_ANOTHER_RUN
        ? Tried.took(form.recipe(), run.nanos() - caching.planningNanos())
        : once(deadlineNanos);
  }

  private Tried once(long deadlineNanos) throws SQLException {
    Tried run = send(deadlineNanos);
    return shards == null ? run : shards.trusted(run);
  }

  private Tried send(long deadlineNanos) throws SQLException {
    long deadline = limits.bounded(deadlineNanos);
    int millis = RunLimits.millis(deadline);
    long start = clock.getAsLong();
    try {
      // The pin has a deadline of its own, but that ends with the first batch.
      return form.recipe().isNative()
          ? limits.undone(millis, caching.generic(), () -> original(deadline))
          : limits.undone(millis + 1, caching.generic(), () -> rewrite(deadline));
    } catch (SQLException e) {
      limits.requireRunning();
      if (Errors.isCancel(e) && clock.getAsLong() - start >= deadline) {
        return Tried.overran(form.recipe(), deadline);
      }
      if (Errors.belongsToCaller(e)
          || e.getCause() instanceof IOException
          || limits.connection().isClosed()) {
        throw e;
      }
      return Tried.out(form.recipe());
    }
  }

  private Tried original(long deadline) throws SQLException, IOException {
    Connection connection = limits.connection();
    RewrittenSql query = reduced(form.query());
    long start = clock.getAsLong();
    try (Statement statement =
        hasMarkers() ? connection.prepareStatement(query.text()) : connection.createStatement()) {
      configure(statement, job.call().maxRows());
      if (!(statement instanceof PreparedStatement prepared)) {
        return read(statement.executeQuery(query.text()), start, deadline);
      }
      for (int i = 0; i < query.parameterOrder().size(); i++) {
        job.call().bound().bind(query.parameterOrder().get(i), prepared, i + 1);
      }
      return read(prepared.executeQuery(), start, deadline);
    }
  }

  private Tried rewrite(long deadline) throws SQLException, IOException {
    Call call = job.call();
    RowBound bound =
        RowBound.of(pinned.pin(), call.values(), call.maxRows(), call.fetchSize()).orElse(null);
    if (bound == null) {
      return Tried.out(form.recipe());
    }
    long most = bound.mostInClient();
    RewrittenSql query = reduced(bound.around(form.query()));
    long start = clock.getAsLong();
    try (PinnedQuery pinnedQuery =
        PinnedQuery.open(limits.connection(), pinned.pin(), query, hasMarkers(), UNCHECKED)) {
      configure(
          pinnedQuery.statement(), most < Integer.MAX_VALUE ? (int) most + 1 : call.maxRows());
      pinnedQuery.bind(call.bound());
      Outcome outcome = pinnedQuery.run(RunLimits.millis(deadline));
      if (outcome instanceof Outcome.Failed failed && Witness.isStale(failed.cause())) {
        throw new SQLException("The catalog has changed", "40000");
      }
      if (outcome instanceof Outcome.TooManyRows) {
        return tied(job, form.recipe());
      }
      if (!(outcome instanceof Outcome.Rows rows)) {
        return outcome instanceof Outcome.Overran
            ? Tried.overran(form.recipe(), deadline)
            : Tried.out(form.recipe());
      }
      Tried run = read(rows.rows(), start, deadline);
      return answer().rowCount() > most ? tied(job, form.recipe()) : run;
    }
  }

  /**
   * A tie at the edge of one page says nothing against a plan, so the job ends and waits for
   * another page. A challenger is out once the same page comes again, or page after page has a tie.
   */
  static Tried tied(Job job, Recipe recipe) throws SQLException {
    Set<Integer> pages = job.state().plans.tiedPages;
    int page =
        Objects.hash(job.statement().text(), Arrays.deepHashCode(job.call().values().toArray()));
    if (recipe.equals(job.standing().winner())
        || (pages.size() < MOST_TIED_PAGES && pages.add(page))) {
      throw new SQLException("A tie crosses the cut for these values", TIED);
    }
    return Tried.out(recipe);
  }

  private RewrittenSql reduced(RewrittenSql query) {
    // Citus would plan a subquery otherwise than the statement, and lose its order.
    RewrittenSql whole =
        job.statement().isSharded()
            ? new RewrittenSql(
                "WITH dpsub_whole AS MATERIALIZED (" + query.text() + "\n) TABLE dpsub_whole",
                query.parameterOrder())
            : query;
    RewrittenSql sql = answers.layout().around(whole, fetchSize > 0);
    return job.call().serverPrepared()
        ? new RewrittenSql(sql.text() + mark, sql.parameterOrder())
        : sql;
  }

  private boolean hasMarkers() {
    return answers.query().text().prepared();
  }

  private void configure(Statement statement, int maxRows) throws SQLException {
    statement.unwrap(PGStatement.class).setPrepareThreshold(job.call().serverPrepared() ? 1 : 0);
    statement.setFetchSize(fetchSize);
    statement.setMaxRows(maxRows);
  }

  /** Hashing the rows is no part of the time, but fetching them is. */
  private Tried read(ResultSet rows, long start, long deadline) throws SQLException, IOException {
    long[] nanos = {clock.getAsLong() - start};
    Answer.Cursor cursor =
        fetchSize == 0
            ? rows::next
            : () -> {
              long before = clock.getAsLong();
              boolean more = rows.next();
              nanos[0] += clock.getAsLong() - before;
              if (nanos[0] > deadline || limits.transaction().stopped() != null) {
                throw new SQLException("The deadline passed between two fetches", "57014");
              }
              return more;
            };
    if (answer == null) {
      answer = Answer.read(answers.layout(), rows, cursor);
    } else {
      boolean more = fetchSize > 0;
      while (more) {
        more = cursor.next();
      }
    }
    return Tried.took(form.recipe(), nanos[0]);
  }

  @Override
  public Findings.MeasuredForm form() {
    return new Findings.MeasuredForm(form.shape(), answer().rowCount());
  }

  @Override
  public Comparison compareWith(Measurements.Runs expected, long deadlineNanos)
      throws SQLException {
    Answer other = ((FormRuns) expected).answer();
    return limits.undone(
        RunLimits.millis(limits.bounded(deadlineNanos)),
        false,
        () -> Comparison.of(other, answer(), answers.query(), limits.connection()));
  }

  private Answer answer() {
    return Objects.requireNonNull(answer);
  }

  @Override
  public void close() {
    try {
      if (answer != null) {
        answer.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
