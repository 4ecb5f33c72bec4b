package io.dpsub.jdbc.session;

import io.dpsub.jdbc.session.SessionChange.Assignment;
import io.dpsub.jdbc.session.SessionChange.Event;
import io.dpsub.pin.ServerSession;
import io.dpsub.pin.SessionAnswer;
import io.dpsub.stats.SessionContext;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/**
 * Follows one physical connection's session. The server is asked once; from then on the statements
 * that pass through say what changes. Its callers hold the connection's lock.
 */
public final class SessionTracker {
  /** A proxy can move a connection to another server, and a function can change a setting. */
  private static final long ANSWER_LIFE_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** Weak, since a wrapped data source keeps its trackers for as long as their connections live. */
  private final WeakReference<BaseConnection> physical;

  private final SessionStates states;
  private final QuestionAllowance allowance;
  private final Supplier<Map<String, String>> atLogin;

  private @Nullable SessionNotes described;
  private @Nullable ServerSession session;
  private SessionContext lastContext = SessionContext.LOGIN;
  private boolean asked;
  private long askedAt;
  private boolean refused;
  private boolean swapped;
  private boolean reportsSearchPath;
  private boolean uncommittedDdl;
  private volatile int connectionLimit = Integer.MAX_VALUE;

  /**
   * @param physical the connection that is followed
   * @param atLogin the settings in the URL's options
   * @param customNames a concurrent set, which the connections of a pool share
   */
  public SessionTracker(
      BaseConnection physical,
      Supplier<Map<String, String>> atLogin,
      Set<String> customNames,
      QuestionAllowance allowance) {
    this.allowance = allowance;
    this.physical = new WeakReference<>(physical);
    this.atLogin = atLogin;
    states = new SessionStates(customNames);
  }

  /** The session as it is now, or null if that is unknown. It never asks the server. */
  public @Nullable ServerSession known(BaseConnection connection) {
    // A wrapper that fails over or splits reads from writes sends statements we know not where.
    swapped |= !physical.refersTo(connection);
    if (swapped) {
      return null;
    }
    describe();
    // From version 18 the server reports the search path, however it was changed.
    if (reportsSearchPath && session != null) {
      String reported = connection.getParameterStatus("search_path");
      if (reported != null && !reported.equals(session.context().searchPath())) {
        states.reported("search_path", reported);
        describe();
      }
    }
    return session;
  }

  /**
   * As {@link #known}, but asks the server once on each physical connection, as the allowance
   * permits.
   */
  public @Nullable ServerSession current(Connection connection) throws SQLException {
    return asked || swapped || !allowance.take()
        ? known(connection.unwrap(BaseConnection.class))
        : ask(connection);
  }

  /**
   * Asks the server if a part is unknown or its last answer is old. That is a round trip, so it is
   * for slow statements. Null if the server will not say.
   */
  public @Nullable ServerSession ask(Connection connection) throws SQLException {
    BaseConnection base = connection.unwrap(BaseConnection.class);
    ServerSession known = known(base);
    boolean settled = refused || (known != null && (known.settings() != null || states.isAsked()));
    if (swapped
        || (settled && System.nanoTime() - askedAt < ANSWER_LIFE_NANOS)
        || base.getTransactionState() == TransactionState.FAILED) {
      return known;
    }
    Map<String, String> options = atLogin.get();
    options.keySet().forEach(states::noteName);
    asked = true;
    askedAt = System.nanoTime();
    SessionAnswer answer =
        SessionAnswer.tryRead(connection, states.customNames(), options).orElse(null);
    refused = answer == null;
    if (answer != null) {
      states.answered(answer);
      connectionLimit = answer.connectionLimit();
      String reported = base.getParameterStatus("search_path");
      reportsSearchPath = reported != null && reported.equals(answer.settings().get("search_path"));
    }
    return known(base);
  }

  /** The search path and role when they were last known. */
  public SessionContext lastContext() {
    return lastContext;
  }

  /** How many connections this login may have at most, if known. Any thread may ask. */
  public int connectionLimit() {
    return connectionLimit;
  }

  @SuppressWarnings("ReferenceEquality") // Notes are replaced whenever they change.
  private void describe() {
    if (described != states.current()) {
      described = states.current();
      session = states.describe();
      lastContext = session == null ? lastContext : session.context();
    }
  }

  /** Whether this session sees a catalog that other connections cannot see yet. */
  public boolean hasUncommittedDdl() {
    return uncommittedDdl;
  }

  /**
   * Takes note of a statement that has run.
   *
   * @return whether the catalog that other connections see may have changed
   */
  public boolean executed(SessionEffect effect, boolean succeeded, TransactionState after) {
    SessionEffect bound = effect.needsValues() ? effect.with(List.of()) : effect;
    for (SessionChange change : (succeeded ? bound : bound.inDoubt()).changes()) {
      if (change instanceof Assignment assignment) {
        states.assign(assignment);
      } else if (change instanceof Event event) {
        happened(event, after);
      }
    }
    return after == TransactionState.IDLE && transactionEnded(true);
  }

  private void happened(Event event, TransactionState after) {
    switch (event) {
      case TRANSACTION_END -> states.doubtTransaction();
      case UNKNOWN -> states.lose();
      case UNNAMED_SETTING -> states.loseName();
      case RESET_ALL -> states.resetAll(after == TransactionState.IDLE);
      case DDL -> uncommittedDdl = true;
      case STRONG_LOCK -> {}
    }
  }

  /** As {@link #executed}, for the end of a transaction. */
  public boolean transactionEnded(boolean committed) {
    states.endTransaction(committed);
    boolean changedCatalog = committed && uncommittedDdl;
    uncommittedDdl = false;
    return changedCatalog;
  }

  /** As {@link #executed}, for a connection that is found outside a transaction. */
  public boolean foundIdle() {
    return (uncommittedDdl || states.changedInTransaction())
        && executed(SessionEffect.TRANSACTION_END, true, TransactionState.IDLE);
  }

  /** A pool takes the connection back, and may end its transaction and reset it unseen. */
  public void returnedToPool() {
    states.returnedToPool();
    uncommittedDdl = false;
  }

  /** Forgets what is known, so that the next {@link #ask} goes to the server. */
  public void askAgain() {
    refused = false;
    states.forgetCurrent();
  }
}
