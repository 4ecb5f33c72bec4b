package io.dpsub.pin;

import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.AutoSave;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.jdbc.PreferQueryMode;

/**
 * How a statement and its envelope get to the server.
 *
 * @param stepwise whether the opening, the statement and the closing are three calls
 * @param kept whether it goes as a {@link KeptEnvelope}
 */
record Delivery(Kind kind, Envelope.Layout layout, boolean stepwise, boolean kept) {
  /**
   * The statement that is wanted.
   *
   * @param type of its result set, as is the holdability
   * @param forceBinary whether it was given a prepare threshold below 0
   * @param mayKeep whether the server may keep a plan, even if it is no prepared statement
   */
  record Kind(
      boolean prepared,
      boolean writes,
      int type,
      int holdability,
      boolean forceBinary,
      boolean mayKeep) {}

  static Delivery of(BaseConnection connection, Pin pin, Kind kind, UndoScope scope) {
    // The server gets one text, and parses all of it before it runs any.
    boolean unsplit = !kind.prepared() && PinnedQuery.usesSimpleProtocol(connection, false);
    // Up to version 16, pg_hint_plan reads only a hint that no other comment or statement precedes.
    boolean stepwise =
        kind.forceBinary()
            || describesFirst(connection)
            || (unsplit && (scope != UndoScope.OWN_TRANSACTION || !pin.hint().isEmpty()));
    // Autosave promises to survive DEALLOCATE ALL, which a prepared SAVEPOINT would not.
    boolean savepointApart =
        scope == UndoScope.SAVEPOINT && !stepwise && connection.getAutosave() != AutoSave.NEVER;
    // A bound deadline keeps the text, and so the server's plan, the same with and without one.
    boolean timed = kind.prepared() && !kind.writes() && !stepwise;
    boolean kept =
        kind.mayKeep()
            && !kind.prepared()
            && !stepwise
            && !pin.precondition().isEmpty()
            && connection.getPreferQueryMode() == PreferQueryMode.EXTENDED;
    return new Delivery(kind, new Envelope.Layout(scope, savepointApart, timed), stepwise, kept);
  }

  /** pgjdbc then also mixes up the columns of several queries in one text. */
  private static boolean describesFirst(BaseConnection connection) {
    return connection.getPrepareThreshold() < 0
        || (connection instanceof PgConnection own && own.getForceBinary())
        || Boolean.getBoolean("org.postgresql.forceBinary");
  }

  UndoScope scope() {
    return layout.scope();
  }

  Envelope envelope(Pin pin, int deadlineMillis) {
    return pin.envelope(
        deadlineMillis == 0 || layout.timed()
            ? layout
            : new Envelope.Layout(layout.scope(), layout.savepointApart(), true));
  }
}
