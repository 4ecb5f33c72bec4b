package io.dpsub.pin;

import io.dpsub.sql.text.RewrittenSql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.jdbc.PgStatement;
import org.postgresql.jdbc.PreferQueryMode;
import org.postgresql.util.PSQLWarning;

/**
 * One query with its pin, on one connection and in one transaction mode. It can be run many times;
 * only {@link #cancel} and {@link #close} may be called from another thread.
 */
public final class PinnedQuery implements AutoCloseable {
  private final BaseConnection connection;
  private final Envelope envelope;
  private final RewrittenSql sql;
  private final Statement statement;
  private final PgStatement driverStatement;
  private volatile boolean cancelled;

  private PinnedQuery(
      BaseConnection connection, Envelope envelope, RewrittenSql sql, Statement statement)
      throws SQLException {
    this.connection = connection;
    this.envelope = envelope;
    this.sql = sql;
    this.statement = statement;
    this.driverStatement = statement.unwrap(PgStatement.class);
  }

  /** Takes a pgjdbc connection, or a pool's wrapper of one, whose transaction has not failed. */
  public static PinnedQuery open(Connection connection, Pin pin, RewrittenSql sql, boolean prepared)
      throws SQLException {
    return open(
        connection, pin, sql, prepared, ResultSet.TYPE_FORWARD_ONLY, connection.getHoldability());
  }

  /** As above, with the result set's type and holdability. */
  public static PinnedQuery open(
      Connection connection, Pin pin, RewrittenSql sql, boolean prepared, int type, int holdability)
      throws SQLException {
    BaseConnection base = connection.unwrap(BaseConnection.class);
    boolean inTransaction = inTransaction(base);
    // Either way, an error in the query could arrive before the savepoint has been made.
    Envelope envelope =
        new Envelope(
            pin,
            inTransaction,
            describesFirst(base)
                || (inTransaction && !prepared && usesSimpleProtocol(base, false)));
    // A pool must see what opens a transaction, and must not evict on an error that we heal.
    Connection owner = connection.getAutoCommit() ? base : connection;
    String query = pin.hint() + sql.text();
    // A bound deadline keeps the text, and so the server's plan, from a trial to the later runs.
    Statement statement =
        prepared
            ? owner.prepareStatement(
                envelope.stepwise() ? query : envelope.around(query, "?"),
                type,
                ResultSet.CONCUR_READ_ONLY,
                holdability)
            : owner.createStatement(type, ResultSet.CONCUR_READ_ONLY, holdability);
    return new PinnedQuery(base, envelope, sql, statement);
  }

  /** Whether the next statement joins a transaction, which may have been begun by hand. */
  public static boolean inTransaction(BaseConnection connection) throws SQLException {
    return !connection.getAutoCommit() || connection.getTransactionState() != TransactionState.IDLE;
  }

  /** The simple protocol has neither cursors nor prepared statements. */
  public static boolean usesSimpleProtocol(BaseConnection connection, boolean prepared) {
    PreferQueryMode mode = connection.getPreferQueryMode();
    return mode == PreferQueryMode.SIMPLE
        || (!prepared && mode == PreferQueryMode.EXTENDED_FOR_PREPARED);
  }

  /** pgjdbc then also mixes up the columns of several queries in one text. */
  private static boolean describesFirst(BaseConnection connection) {
    return connection.getPrepareThreshold() < 0
        || (connection instanceof PgConnection own && own.getForceBinary())
        || Boolean.getBoolean("org.postgresql.forceBinary");
  }

  /** Whether opening these now would give the same query. */
  public boolean isFor(Pin pin, RewrittenSql other) throws SQLException {
    return envelope.inTransaction() == inTransaction(connection)
        && envelope.pin().equals(pin)
        && sql.equals(other);
  }

  /** The statement that will be run, for its fetch size, its limits and so on. */
  public Statement statement() {
    return statement;
  }

  /** Sets one marker to the value of the caller's parameter, which is counted from 0. */
  public interface Binder {
    void bind(int parameter, PreparedStatement target, int marker) throws SQLException;
  }

  /** Binds values that are given in the order of the original's markers. */
  public void bind(List<?> values) throws SQLException {
    bind((parameter, target, marker) -> target.setObject(marker, values.get(parameter)));
  }

  public void bind(Binder binder) throws SQLException {
    if (statement instanceof PreparedStatement prepared) {
      prepared.clearParameters();
      int marker = envelope.stepwise() ? 1 : 2;
      for (int parameter : sql.parameterOrder()) {
        binder.bind(parameter, prepared, marker++);
      }
    }
  }

  /**
   * Runs the query.
   *
   * @param deadlineMillis replaces the session's statement_timeout, unless it is 0
   * @throws SQLException for what must not be retried: the caller's cancel or timeout, a conflict
   *     with another transaction, a lost connection. The transaction is as pgjdbc would leave it
   */
  public Outcome run(int deadlineMillis) throws SQLException {
    cancelled = false;
    Outcome outcome = attempt(deadlineMillis);
    boolean heals = outcome instanceof Outcome.Failed failed && Errors.isStalePlan(failed.cause());
    return heals ? attempt(deadlineMillis) : outcome;
  }

  private Outcome attempt(int deadlineMillis) throws SQLException {
    long start = System.nanoTime();
    try {
      return envelope.stepwise() ? sendInSteps(deadlineMillis) : send(deadlineMillis);
    } catch (SQLException e) {
      return recover(e, deadlineMillis, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    }
  }

  private Outcome send(int deadlineMillis) throws SQLException {
    if (statement instanceof PreparedStatement prepared) {
      prepared.setObject(1, deadlineMillis == 0 ? null : deadlineMillis, Types.INTEGER);
      prepared.execute();
    } else {
      statement.execute(
          envelope.around(envelope.pin().hint() + sql.text(), literal(deadlineMillis)));
    }
    // Past the results of BEGIN or SAVEPOINT, and of the settings.
    statement.getMoreResults();
    statement.getMoreResults();
    return new Outcome.Rows(statement.getResultSet(), queryWarnings(statement));
  }

  private Outcome sendInSteps(int deadlineMillis) throws SQLException {
    int fetchSize = statement.getFetchSize();
    try (Statement step = connection.createStatement()) {
      step.execute(envelope.opening(literal(deadlineMillis)));
      // A cursor would not outlive a transaction of ours.
      statement.setFetchSize(envelope.inTransaction() ? fetchSize : 0);
      ResultSet rows =
          statement instanceof PreparedStatement prepared
              ? prepared.executeQuery()
              : statement.executeQuery(envelope.pin().hint() + sql.text());
      rows.setFetchSize(fetchSize);
      step.execute(envelope.closing(literal(deadlineMillis)));
      // The server ends a query, and says so, only when the next statement arrives.
      return new Outcome.Rows(rows, queryWarnings(statement, step));
    }
  }

  private static @Nullable String literal(int deadlineMillis) {
    return deadlineMillis == 0 ? null : Integer.toString(deadlineMillis);
  }

  private Outcome recover(SQLException error, int deadlineMillis, long elapsedMillis)
      throws SQLException {
    boolean overran =
        Errors.isCancel(error) && deadlineMillis > 0 && elapsedMillis >= deadlineMillis;
    boolean retry =
        !cancelled
            && !connection.isClosed()
            && (overran ? !pastQueryTimeout(elapsedMillis) : !Errors.belongsToCaller(error));
    Undo undo = new Undo(connection, envelope);
    try {
      if (retry) {
        undo.completely(error);
        return overran ? new Outcome.Overran() : new Outcome.Failed(error);
      }
      undo.asTheOriginalWould(error);
    } catch (SQLException e) {
      error.addSuppressed(e);
    }
    throw Errors.ofQuery(error);
  }

  private boolean pastQueryTimeout(long elapsedMillis) throws SQLException {
    long timeout = driverStatement.getQueryTimeoutMs();
    // pgjdbc's timer counts whole milliseconds of another clock.
    return timeout > 0 && elapsedMillis + 1 >= timeout;
  }

  private static List<SQLWarning> queryWarnings(Statement... sources) throws SQLException {
    List<SQLWarning> kept = new ArrayList<>(0);
    for (Statement source : sources) {
      for (SQLWarning each = source.getWarnings(); each != null; each = each.getNextWarning()) {
        if (each instanceof PSQLWarning notice
            && !String.valueOf(notice.getMessage()).contains(Envelope.MARK)) {
          kept.add(new PSQLWarning(notice.getServerErrorMessage()));
        }
      }
    }
    return kept;
  }

  /** Cancels a run for the caller, so that it is not mistaken for a missed deadline. */
  public void cancel() throws SQLException {
    cancelled = true;
    driverStatement.cancel();
  }

  @Override
  public void close() throws SQLException {
    cancelled = true;
    statement.close();
  }
}
