package io.dpsub.pin;

import io.dpsub.optimizer.WorkerPin;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statements before and after a query that set a pin and take it off again.
 *
 * <p>Settings are always local to a transaction. Set for the session they would reach other clients
 * of PgBouncer, and without an explicit transaction they would be lost whenever pgjdbc sends a Sync
 * between the statements. Rolling back to the savepoint would be a shorter way to restore them, but
 * would also give up the query's locks and close its cursor.
 */
final class Envelope {
  /** Ends each statement of ours, for readers of the server's log and to tell its notices apart. */
  static final String MARK = " /* dpsub pin */";

  static final String SAVEPOINT = "dpsub_attempt";
  static final String SET_SAVEPOINT = "SAVEPOINT " + SAVEPOINT + MARK;

  static final String RELEASE_SAVEPOINT = "RELEASE " + SAVEPOINT + MARK;

  private static final String TIMEOUT = "statement_timeout";
  private static final String DEADLINE = "?";

  /**
   * @param savepointApart whether the savepoint is set by a call of its own
   * @param timed whether the opening takes a deadline
   */
  record Layout(UndoScope scope, boolean savepointApart, boolean timed) {}

  private record Prepared(String sql, String text) {}

  private final String opening;
  private final String closing;
  private final List<String> before = new ArrayList<>();
  private final List<String> after = new ArrayList<>();
  private final boolean timed;

  /** pgjdbc looks a text up for each statement, which is quick only if it is the same object. */
  private volatile @Nullable Prepared lastPrepared;

  Envelope(Pin pin, Layout layout) {
    UndoScope scope = layout.scope();
    timed = layout.timed();
    List<String> changed = new ArrayList<>(pin.settings().keySet());
    List<String> set = new ArrayList<>();
    List<String> restore = new ArrayList<>();
    if (timed) {
      changed.add(TIMEOUT);
    }
    if (scope != UndoScope.OWN_TRANSACTION) {
      changed.forEach(name -> set.add(assign(saved(name), current(name))));
      changed.forEach(name -> restore.add(assign(name, current(saved(name)))));
    }
    pin.settings().forEach((name, value) -> set.add(assign(name, literal(value))));
    if (timed) {
      String earliest = "least(" + DEADLINE + "::pg_catalog.int4, " + millis(TIMEOUT) + ")";
      set.add(assign(TIMEOUT, "coalesce(" + earliest + ", 0)::pg_catalog.text"));
    }
    if (!pin.precondition().isEmpty()) {
      set.add(pin.precondition());
    }
    if (scope == UndoScope.OWN_TRANSACTION) {
      before.add("BEGIN" + MARK);
      after.add("COMMIT" + MARK);
    } else if (scope == UndoScope.SAVEPOINT && !layout.savepointApart()) {
      before.add(SET_SAVEPOINT);
    }
    WorkerPin workers = pin.workers();
    if (workers != null) {
      before.add(workers.opening() + MARK);
    }
    if (!set.isEmpty()) {
      before.add(evaluate(set));
    }
    if (!restore.isEmpty()) {
      after.add(evaluate(restore));
    }
    if (workers != null && scope != UndoScope.OWN_TRANSACTION) {
      after.add(workers.closing() + MARK);
    }
    if (scope == UndoScope.SAVEPOINT) {
      after.add(RELEASE_SAVEPOINT);
    }
    opening = String.join(";", before);
    closing = String.join(";", after);
  }

  /** All in one text, with a marker for the deadline if it takes one. */
  String withMarker(String hint, String sql) {
    Prepared last = lastPrepared;
    if (last == null || !last.sql().equals(sql)) {
      last = new Prepared(sql, around(opening, hint + sql));
      lastPrepared = last;
    }
    return last.text();
  }

  /** With the deadline written out; 0 is none. It may be empty. */
  String opening(int deadlineMillis) {
    return withDeadline(opening, deadlineMillis);
  }

  /** Each statement in turn, with the deadline written out. */
  List<String> statements(int deadlineMillis, String query) {
    List<String> all = new ArrayList<>(before);
    all.set(all.size() - 1, withDeadline(all.get(all.size() - 1), deadlineMillis));
    all.add(query);
    all.addAll(after);
    return all;
  }

  private String withDeadline(String sql, int deadlineMillis) {
    if (!timed) {
      return sql;
    }
    int marker = sql.indexOf("least(" + DEADLINE) + "least(".length();
    return sql.substring(0, marker)
        + (deadlineMillis == 0 ? "NULL" : Integer.toString(deadlineMillis))
        + sql.substring(marker + DEADLINE.length());
  }

  /** It may be empty. */
  String closing() {
    return closing;
  }

  /** How many results come before the query's. */
  int openingStatements() {
    return before.size();
  }

  /** All in one text. The newline ends a line comment at the end of the query. */
  String around(String filledOpening, String query) {
    return filledOpening
        + (opening.isEmpty() ? "" : ";")
        + query
        + (closing.isEmpty() ? "" : "\n;")
        + closing;
  }

  /**
   * Evaluates expressions in order and gives no row. Under {@code setMaxRows(1)} a row would leave
   * the statement suspended, and the server would not start the deadline's timer.
   */
  static String evaluate(List<String> expressions) {
    return "SELECT WHERE pg_catalog.num_nulls("
        + String.join(", ", expressions)
        + ") IS NULL"
        + MARK;
  }

  static String assign(String name, String value) {
    return "pg_catalog.set_config('" + name + "', " + value + ", true)";
  }

  static String current(String name) {
    return "pg_catalog.current_setting('" + name + "', true)";
  }

  /** A timeout in milliseconds, or NULL if it is off. */
  static String millis(String name) {
    return "nullif(pg_catalog.date_part('epoch', "
        + current(name)
        + "::interval) * 1000, 0)::pg_catalog.int4";
  }

  static String saved(String name) {
    return "dpsub." + name;
  }

  /** A value never holds a backslash, so standard_conforming_strings does not matter. */
  private static String literal(String value) {
    return "'" + value.replace("'", "''") + "'";
  }
}
