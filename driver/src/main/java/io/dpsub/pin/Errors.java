package io.dpsub.pin;

import io.dpsub.sql.facts.GiveUp;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;
import org.postgresql.util.ServerErrorMessage;

/** Sorts errors by whether another plan could have avoided them. */
public final class Errors {
  private Errors() {}

  /** A cancel or a statement timeout; the code does not say whose. */
  public static boolean isCancel(SQLException error) {
    return PSQLState.QUERY_CANCELED.getState().equals(error.getSQLState());
  }

  /** Whether a form has {@linkplain GiveUp given up}. */
  public static boolean gaveUp(SQLException error) {
    return "22P02".equals(error.getSQLState())
        && String.valueOf(error.getMessage()).contains(GiveUp.MESSAGE);
  }

  /** What the server would have said, for a cancel that found nothing there to stop. */
  static SQLException cancelled() {
    return new PSQLException(
        "ERROR: canceling statement due to user request", PSQLState.QUERY_CANCELED);
  }

  /** A cancel that may be a timeout's. Only a server that speaks English tells them apart. */
  static boolean mayBeTimeout(SQLException error) {
    return isCancel(error) && !String.valueOf(error.getMessage()).contains("due to user request");
  }

  /** Whether a prepared statement is gone or has changed its result type; the next try heals it. */
  static boolean isStalePlan(SQLException error) {
    ServerErrorMessage message = fromServer(error);
    return message != null
        && message.getWhere() == null
        && ("26000".equals(message.getSQLState())
            || "RevalidateCachedQuery".equals(message.getRoutine()));
  }

  /**
   * A timeout, a conflict with another transaction, the end of the session, or the loss of a
   * foreign server.
   */
  public static boolean belongsToCaller(SQLException error) {
    String state = Objects.toString(error.getSQLState(), "");
    return state.startsWith("57")
        || state.startsWith("40")
        || state.equals("55P03")
        || (state.startsWith("08") && !state.equals("08P01"));
  }

  /**
   * Whether the server raised it in a precondition, or while it parsed or planned a statement. An
   * error with a context comes from a function, and row security refuses a row with a class 42.
   */
  static boolean precedesExecution(SQLException error) {
    ServerErrorMessage message = fromServer(error);
    if (message == null || message.getWhere() != null) {
      return false;
    }
    String state = Objects.toString(message.getSQLState(), "");
    return message.getPosition() > 0
        || isStalePlan(error)
        || state.startsWith("3F")
        || state.startsWith("0A")
        || (state.startsWith("42") && !"ExecWithCheckOptions".equals(message.getRoutine()));
  }

  /**
   * The server's first error, without those that the envelope adds: in the simple protocol each
   * later statement fails too, and a statement that is being closed refuses the settings' result.
   */
  static SQLException ofQuery(SQLException error) {
    if (error.getNextException() != null) {
      for (SQLException each = error; each != null; each = each.getNextException()) {
        ServerErrorMessage message = fromServer(each);
        if (message != null) {
          return new PSQLException(message);
        }
      }
    }
    return error;
  }

  static @Nullable ServerErrorMessage fromServer(SQLException error) {
    return error instanceof PSQLException known ? known.getServerErrorMessage() : null;
  }
}
