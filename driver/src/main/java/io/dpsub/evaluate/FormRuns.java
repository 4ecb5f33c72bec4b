package io.dpsub.evaluate;

import io.dpsub.evaluate.Findings.AnswerSize;
import io.dpsub.evaluate.Forms.Pinned;
import io.dpsub.evaluate.answer.Answer;
import io.dpsub.evaluate.answer.ComparedQuery;
import io.dpsub.evaluate.answer.Comparison;
import io.dpsub.optimizer.Form;
import io.dpsub.pin.Errors;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.PinnedQuery;
import io.dpsub.pin.RowBound;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Witness;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;

/** Runs one form as the application would: the original bare, and a rewrite through its pin. */
final class FormRuns implements Measurements.Runs {
  private static final int LEAST_SHARE_FOR_ANOTHER_RUN = 10;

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

  private final int fetchSize;
  private final RunLimits limits;
  private final LongSupplier clock;
  private final RewrittenSql query;
  private final StatementText text;
  private final Caching caching;
  private @Nullable Answer answer;

  FormRuns(
      Job job,
      Pinned pinned,
      Caching caching,
      int fetchSize,
      RunLimits limits,
      LongSupplier clock) {
    this.job = job;
    this.pinned = pinned;
    this.caching = caching;
    this.fetchSize = fetchSize;
    this.limits = limits;
    this.clock = clock;
    form = pinned.form();
    StatementText written = job.statement().text();
    text =
        StatementText.of(
            job.statement().original().query().text(),
            written.prepared(),
            written.standardStrings());
    // A text that pgjdbc has named before would have an old plan, and get its rows in binary.
    String mark = "\n/* dpsub measurement " + ThreadLocalRandom.current().nextInt(1 << 30) + " */";
    query =
        new RewrittenSql(
            form.query().text() + (job.call().serverPrepared() ? mark : ""),
            form.query().parameterOrder());
  }

  @Override
  public Tried run(long deadlineNanos) throws SQLException {
    boolean plans = answer == null && caching.generic();
    Tried run = once(deadlineNanos);
    if (!plans || !run.finished()) {
      return run;
    }
    return caching.planningNanos() < run.nanos() / LEAST_SHARE_FOR_ANOTHER_RUN
        ? Tried.took(form.recipe(), run.nanos() - caching.planningNanos())
        : once(deadlineNanos);
  }

  private Tried once(long deadlineNanos) throws SQLException {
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
    long start = clock.getAsLong();
    try (Statement statement =
        text.prepared()
            ? connection.prepareStatement(query.text())
            : connection.createStatement()) {
      configure(statement);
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
    long start = clock.getAsLong();
    try (PinnedQuery pinnedQuery =
        PinnedQuery.open(limits.connection(), pinned.pin(), query, text.prepared(), bound)) {
      configure(pinnedQuery.statement());
      pinnedQuery.bind(job.call().bound());
      Outcome outcome = pinnedQuery.run(RunLimits.millis(deadline), bound.mostInClient());
      if (outcome instanceof Outcome.Failed failed && Witness.isStale(failed.cause())) {
        throw new SQLException("The catalog has changed", "40000");
      }
      if (!(outcome instanceof Outcome.Rows rows)) {
        return outcome instanceof Outcome.Overran
            ? Tried.overran(form.recipe(), deadline)
            : Tried.out(form.recipe());
      }
      return read(rows.rows(), start, deadline);
    }
  }

  private void configure(Statement statement) throws SQLException {
    statement.unwrap(PGStatement.class).setPrepareThreshold(job.call().serverPrepared() ? 1 : 0);
    statement.setFetchSize(fetchSize);
    statement.setMaxRows(job.call().maxRows());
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
      answer = Answer.read(text, rows, cursor);
    } else {
      boolean more = fetchSize > 0;
      while (more) {
        more = cursor.next();
      }
    }
    return Tried.took(form.recipe(), nanos[0]);
  }

  @Override
  public AnswerSize size() {
    Answer read = answer(false);
    return new AnswerSize(read.rowCount(), read.bytes());
  }

  @Override
  public Comparison compareWith(Measurements.Runs expected, long deadlineNanos)
      throws SQLException {
    ComparedQuery compared =
        ComparedQuery.of(text, job.statement(), job.call().bound(), job.call().maxRows());
    FormRuns other = (FormRuns) expected;
    // A rule may cost a column its modifiers, and callers are then shown the original's.
    boolean rules = !form.recipe().steps().isEmpty() || !other.form.recipe().steps().isEmpty();
    return limits.undone(
        RunLimits.millis(limits.bounded(deadlineNanos)),
        false,
        () -> Comparison.of(other.answer(rules), answer(rules), compared, limits.connection()));
  }

  private Answer answer(boolean withoutModifiers) {
    Answer read = Objects.requireNonNull(answer);
    return withoutModifiers ? read.withoutModifiers() : read;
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
