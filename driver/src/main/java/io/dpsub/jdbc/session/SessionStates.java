package io.dpsub.jdbc.session;

import io.dpsub.jdbc.session.SessionChange.Assignment;
import io.dpsub.jdbc.session.SettingValue.Special;
import io.dpsub.pin.ServerSession;
import io.dpsub.pin.SessionAnswer;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A session as it is now, and as a commit or a rollback would leave it. Savepoints are not
 * followed: a return to one makes all that the transaction has set unknown.
 */
final class SessionStates {
  private static final int MOST_NAMES = 512;

  private final Set<String> customNames;
  private final Set<String> setInTransaction = new HashSet<>();
  private final Set<String> setForSession = new HashSet<>();
  private final Set<String> setWhileLent = new HashSet<>();
  private SessionNotes current = SessionNotes.NONE;
  private SessionNotes afterCommit = SessionNotes.NONE;
  private SessionNotes afterRollback = SessionNotes.NONE;
  private @Nullable SessionNotes justAsked;
  private boolean lostInTransaction;
  private boolean lostWhileLent;
  private boolean allNamed = true;

  SessionStates(Set<String> customNames) {
    this.customNames = customNames;
  }

  SessionNotes current() {
    return current;
  }

  @Nullable ServerSession describe() {
    return current.session(customNames, allNamed);
  }

  Set<String> customNames() {
    return customNames;
  }

  /** Whether nothing has changed since the server was asked. */
  @SuppressWarnings("ReferenceEquality") // Notes are replaced whenever they change.
  boolean isAsked() {
    return current == justAsked;
  }

  void noteName(String name) {
    if (name.contains(".") && !customNames.contains(name) && SessionAnswer.canAskFor(name)) {
      if (customNames.size() < MOST_NAMES) {
        customNames.add(name);
      } else {
        allNamed = false;
      }
    }
  }

  void assign(Assignment assignment) {
    String name = assignment.name();
    noteName(name);
    if (ServerSession.needsTheServerAfter(name)
        || Math.max(setInTransaction.size(), setWhileLent.size()) >= MOST_NAMES) {
      lose();
      return;
    }
    current = current.with(name, assignment.value());
    setInTransaction.add(name);
    if (!assignment.local()) {
      afterCommit = afterCommit.with(name, assignment.value());
      setForSession.add(name);
      setWhileLent.add(name);
    }
  }

  /** The server has announced a value, but not for how long it holds. */
  void reported(String name, String value) {
    current = current.with(name, new SettingValue.Text(value));
    if (!setInTransaction.contains(name)) {
      afterCommit = afterCommit.with(name, new SettingValue.Text(value));
      afterRollback = afterRollback.with(name, new SettingValue.Text(value));
    }
  }

  /** RESET ALL, or DISCARD ALL, which also drops temporary tables and the session's user. */
  void resetAll(boolean forGood) {
    allNamed |= forGood;
    SessionAnswer answer = current.answer();
    if (answer == null
        || !answer.temporaryRelations().isEmpty()
        || !answer.login().equals(answer.settings().get("session_authorization"))) {
      lose();
      return;
    }
    Set<String> names = current.names();
    names.removeAll(Set.of("role", "session_authorization"));
    names.forEach(name -> assign(new Assignment(name, Special.DEFAULT, false)));
  }

  void lose() {
    current = SessionNotes.NONE;
    afterCommit = SessionNotes.NONE;
    lostInTransaction = true;
    lostWhileLent = true;
    setWhileLent.clear();
  }

  void loseName() {
    allNamed = false;
    lose();
  }

  void forgetCurrent() {
    current = SessionNotes.NONE;
    afterCommit = SessionNotes.NONE;
    afterRollback = SessionNotes.NONE;
  }

  /** Any part of the transaction may have been committed or taken back. */
  void doubtTransaction() {
    if (lostInTransaction) {
      forgetCurrent();
    } else {
      current = current.withUnknown(setInTransaction);
      afterCommit = afterCommit.withUnknown(setForSession);
      afterRollback = afterRollback.withUnknown(setForSession);
    }
  }

  boolean changedInTransaction() {
    return lostInTransaction || !setInTransaction.isEmpty();
  }

  void endTransaction(boolean committed) {
    current = committed ? afterCommit : afterRollback;
    afterCommit = current;
    afterRollback = current;
    lostInTransaction = false;
    if (!setInTransaction.isEmpty()) {
      setInTransaction.clear();
      setForSession.clear();
    }
  }

  void returnedToPool() {
    afterCommit = lostWhileLent ? SessionNotes.NONE : afterCommit.withUnknown(setWhileLent);
    endTransaction(true);
    lostWhileLent = false;
    setWhileLent.clear();
  }

  /** The answer holds past the transaction for all that the transaction has not set. */
  void answered(SessionAnswer answer) {
    current = new SessionNotes(answer, Map.of());
    justAsked = current;
    if (!lostInTransaction) {
      afterCommit = currentWithValuesOf(afterCommit);
      afterRollback = currentWithValuesOf(afterRollback);
    }
  }

  private SessionNotes currentWithValuesOf(SessionNotes later) {
    SessionNotes notes = current;
    for (String name : setInTransaction) {
      notes = notes.with(name, later.valueOf(name));
    }
    return notes;
  }
}
