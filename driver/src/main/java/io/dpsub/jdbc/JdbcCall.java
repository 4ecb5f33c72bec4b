package io.dpsub.jdbc;

import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.jdbc.session.SessionEffect;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.OriginalColumns;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.SqlAction;
import io.dpsub.sql.text.StatementText;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/**
 * One of the caller's calls that a form could answer.
 *
 * @param <T> what its method returns
 */
final class JdbcCall<T> {
  /** How a method gives its result; null for the kind of result that it refuses. */
  record Returns<T>(
      @Nullable Function<ResultSet, T> rows, java.util.function.@Nullable LongFunction<T> count) {
    static final Returns<ResultSet> ROWS = new Returns<>(rows -> rows, null);
    static final Returns<Boolean> EITHER = new Returns<>(rows -> true, count -> false);
    static final Returns<Integer> COUNT = new Returns<>(null, JdbcCall::narrow);
    static final Returns<Long> LARGE_COUNT = new Returns<>(null, count -> count);
  }

  private final DpsubStatement caller;
  private final String sql;
  private final Parameters parameters;
  private final Returns<T> returns;
  private final SqlAction<T> original;

  JdbcCall(
      DpsubStatement caller,
      String sql,
      Parameters parameters,
      Returns<T> returns,
      SqlAction<T> original) {
    this.caller = caller;
    this.sql = sql;
    this.parameters = parameters;
    this.returns = returns;
    this.original = original;
  }

  /** An update count as pgjdbc gives it in an int. */
  static int narrow(long count) {
    return count > Integer.MAX_VALUE ? Statement.SUCCESS_NO_INFO : (int) count;
  }

  /** The call as the caller made it. */
  SqlAction<T> original() {
    return original;
  }

  /** If not, pgjdbc runs the statement and then throws, so the original has to be sent. */
  boolean accepts(boolean writes) {
    return writes ? returns.count() != null : returns.rows() != null;
  }

  /** Makes a form's answer the statement's result. */
  T answer(Outcome.Answer answer) throws SQLException {
    answer.warnings().forEach(caller.driverStatement::addWarning);
    if (answer instanceof Outcome.Updated updated) {
      caller.substitute(updated.count());
      return Objects.requireNonNull(returns.count()).apply(updated.count());
    }
    ResultSet rows = ((Outcome.Rows) answer).rows();
    DpsubResultSet shown = caller.substitute(rows);
    if (caller.attempts.usedRules()) {
      parameters.detach().ifPresent(values -> describeOriginal(shown, values));
    }
    return Objects.requireNonNull(returns.rows()).apply(rows);
  }

  private void describeOriginal(DpsubResultSet shown, BoundValues values) {
    DpsubConnection connection = caller.connection;
    BaseConnection base = connection.driverConnection;
    boolean standardStrings = base.getStandardConformingStrings();
    boolean escapeProcessing = caller.escapeProcessing();
    long thisCall = connection.calls();
    SqlAction<ResultSetMetaData> ask =
        () -> {
          StatementText text =
              StatementText.of(sql, caller instanceof PreparedStatement, standardStrings);
          return new OriginalColumns(base, text, values, escapeProcessing)
              .orElse(shown.delegate.getMetaData(), connection.calls() == thisCall + 1);
        };
    shown.describeBy(() -> connection.send(SessionEffect.NONE, ask));
  }

  /** Makes these rows the statement's result. */
  T answer(ResultSet rows) throws SQLException {
    caller.substitute(rows);
    return Objects.requireNonNull(returns.rows()).apply(rows);
  }
}
