package io.dpsub.pin;

import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.AutoSave;
import org.postgresql.jdbc.PgStatement;
import org.postgresql.jdbc.PreferQueryMode;

/**
 * One statement with its pin, on one connection and in one state of its transaction. It can be run
 * many times; only {@link #cancel} and {@link #close} may be called from another thread. It goes
 * around a pool's wrappers, since a pool may evict a connection for an error that is undone here.
 */
public final class PinnedQuery implements AutoCloseable {
  /** As a number of rows: they need no counting. */
  public static final long ANY_ROWS = Long.MAX_VALUE;

  private final BaseConnection connection;
  private final Pin pin;
  private final RewrittenSql sql;
  private final Delivery delivery;
  private final Transmission transmission;
  private final PgStatement statement;

  PinnedQuery(BaseConnection connection, Pin pin, RewrittenSql sql, Delivery delivery)
      throws SQLException {
    this.connection = connection;
    this.pin = pin;
    this.sql = sql;
    this.delivery = delivery;
    transmission = new Transmission(connection, pin, sql.text(), delivery);
    statement = transmission.statement();
  }

  /**
   * Opens a query that only reads; for the application's own calls there is {@link Attempts}. With
   * a row check it is never streamed.
   *
   * @param connection pgjdbc's or a wrapper of it
   */
  public static PinnedQuery open(Connection connection, Pin pin, RewrittenSql sql, boolean prepared)
      throws SQLException {
    return open(connection, pin, sql, prepared, pin.rowCheck() != null);
  }

  /** Opens a query as it would be sent for a call with this bound. */
  public static PinnedQuery open(
      Connection connection, Pin pin, RewrittenSql sql, boolean prepared, RowBound rows)
      throws SQLException {
    return open(connection, pin, rows.around(sql), prepared, rows.countsInClient());
  }

  private static PinnedQuery open(
      Connection connection, Pin pin, RewrittenSql sql, boolean prepared, boolean counted)
      throws SQLException {
    BaseConnection base = connection.unwrap(BaseConnection.class);
    int type = counted ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY;
    Delivery.Kind kind =
        new Delivery.Kind(prepared, false, type, base.getHoldability(), false, false);
    showActivity(connection, base);
    return new PinnedQuery(base, pin, sql, Delivery.of(base, pin, kind, UndoScope.of(base)));
  }

  /** A pool rolls back only if it saw something executed. An empty batch sends nothing. */
  static void showActivity(Connection lent, BaseConnection base) throws SQLException {
    if (!lent.equals(base) && !base.getAutoCommit()) {
      try (Statement empty = lent.createStatement()) {
        empty.executeBatch();
      }
    }
  }

  /** Whether the next statement joins a transaction, which may have been begun by hand. */
  public static boolean inTransaction(BaseConnection connection) throws SQLException {
    return UndoScope.of(connection) != UndoScope.OWN_TRANSACTION;
  }

  /** The simple protocol has neither cursors nor prepared statements. */
  public static boolean usesSimpleProtocol(BaseConnection connection, boolean prepared) {
    PreferQueryMode mode = connection.getPreferQueryMode();
    return mode == PreferQueryMode.SIMPLE
        || (!prepared && mode == PreferQueryMode.EXTENDED_FOR_PREPARED);
  }

  boolean isFor(Pin otherPin, RewrittenSql otherSql, Delivery otherDelivery) {
    return !transmission.isCancelled()
        && pin.equals(otherPin)
        && delivery.equals(otherDelivery)
        && sql.equals(otherSql);
  }

  /** The statement that will be run, for its fetch size, its limits and so on. */
  public PgStatement statement() {
    return statement;
  }

  void setEscapeProcessing(boolean enabled) throws SQLException {
    transmission.setEscapeProcessing(enabled);
  }

  /** Binds values that are given in the order of the original's markers. */
  public void bind(List<?> values) throws SQLException {
    bind(BoundValues.of(values));
  }

  public void bind(Binder binder) throws SQLException {
    if (statement instanceof PreparedStatement prepared) {
      prepared.clearParameters();
      int marker = delivery.layout().timed() ? 2 : 1;
      for (int parameter : sql.parameterOrder()) {
        binder.bind(parameter, prepared, marker++);
      }
    }
  }

  /** Runs it with no row check. */
  public Outcome run(int deadlineMillis) throws SQLException {
    return run(deadlineMillis, ANY_ROWS);
  }

  /**
   * Runs the statement.
   *
   * @param deadlineMillis 0 for none. An earlier statement_timeout of the session's stays in force
   * @param mostRows what the pin's row check allows. One row more is read, whatever the statement's
   *     {@code setMaxRows}
   * @throws SQLException for what must not be retried: the caller's cancel or timeout, a conflict
   *     with another transaction, a lost connection, a write that has begun. The transaction is as
   *     pgjdbc would leave it
   */
  public Outcome run(int deadlineMillis, long mostRows) throws SQLException {
    if (connection.getTransactionState() == TransactionState.FAILED) {
      // Undoing could go back to a savepoint that a cancel left, and revive the transaction.
      return new Outcome.Declined(Reason.FAILED_TRANSACTION);
    }
    if (mostRows != ANY_ROWS) {
      statement.setMaxRows(mostRows < Integer.MAX_VALUE ? (int) mostRows + 1 : 0);
    }
    boolean autosaves = connection.getAutosave() == AutoSave.ALWAYS;
    Outcome outcome =
        new Commands(connection)
            .withoutAutosave(
                () -> {
                  Outcome first = attempt(deadlineMillis, autosaves);
                  return first instanceof Outcome.Failed failed
                          && Errors.isStalePlan(failed.cause())
                      ? attempt(deadlineMillis, autosaves)
                      : first;
                });
    if (mostRows != ANY_ROWS && outcome instanceof Outcome.Rows answer) {
      ResultSet rows = answer.rows();
      if (rows.last() && rows.getRow() > mostRows) {
        rows.close();
        return new Outcome.TooManyRows(false);
      }
      rows.beforeFirst();
    }
    return outcome;
  }

  private Outcome attempt(int deadlineMillis, boolean autosaves) throws SQLException {
    if (delivery.layout().savepointApart()) {
      new Commands(connection).send(Envelope.SET_SAVEPOINT);
    }
    long start = System.nanoTime();
    try {
      return transmission.send(deadlineMillis);
    } catch (SQLException e) {
      return recover(e, deadlineMillis, CallTime.millisSince(start), autosaves);
    }
  }

  private Outcome recover(
      SQLException error, int deadlineMillis, long elapsedMillis, boolean autosaves)
      throws SQLException {
    boolean overran =
        Errors.mayBeTimeout(error) && deadlineMillis > 0 && elapsedMillis >= deadlineMillis;
    boolean retry =
        !transmission.isCancelled()
            && !connection.isClosed()

            // Undoing a write would not give back its sequence values.
            && (!delivery.kind().writes() || Errors.precedesExecution(error))
            && (overran ? !pastQueryTimeout(elapsedMillis) : !Errors.belongsToCaller(error));
    Undo undo = new Undo(connection, delivery.scope());
    SQLException own = Errors.ofQuery(error);
    try {
      if (retry) {
        undo.completely();
        if (Errors.gaveUp(own)) {
          return new Outcome.TooManyRows(true);
        }
        return overran ? new Outcome.Overran() : new Outcome.Failed(own);
      }
      undo.asTheOriginalWould(autosaves);
    } catch (SQLException e) {
      own.addSuppressed(e);
    }
    throw own;
  }

  private boolean pastQueryTimeout(long elapsedMillis) throws SQLException {
    long timeout = statement.getQueryTimeoutMs();
    // pgjdbc's timer counts whole milliseconds of another clock.
    return timeout > 0 && elapsedMillis + 1 >= timeout;
  }

  /**
   * Cancels for the caller, so that no error is undone from now on, as a missed deadline would be.
   */
  public void cancel() throws SQLException {
    transmission.cancel();
  }

  @Override
  public void close() throws SQLException {
    transmission.close();
  }
}
