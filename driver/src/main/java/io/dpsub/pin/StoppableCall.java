package io.dpsub.pin;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.postgresql.core.BaseConnection;

/**
 * One run of the caller's own statement, begun outside any transaction, which another thread may
 * stop once it has found a faster form.
 */
public final class StoppableCall {
  private final Attempts attempts;
  private final BaseConnection connection;
  private final Statement statement;

  /** Held while the cancel request is under way, so that it cannot hit a later statement. */
  private final ReentrantLock lock = new ReentrantLock();

  private boolean running;
  private boolean stopped;

  StoppableCall(Attempts attempts, BaseConnection connection, Statement statement) {
    this.attempts = attempts;
    this.connection = connection;
    this.statement = statement;
  }

  /**
   * Makes the call, and gives its result if it completes, stopped or not. Nothing means that it was
   * stopped: the statement and the cancel request have returned, and no transaction is open.
   *
   * @throws SQLException for any other error, the caller's own cancel and timeout among them
   */
  public <T> Optional<T> run(SqlAction<T> call) throws SQLException {
    setRunning(true);
    try {
      return Optional.of(attempts.original(call));
    } catch (SQLException e) {
      if (setRunning(false)
          && Errors.isCancel(e)
          && !attempts.isCancelled()
          && !statement.isClosed()
          && attempts.millisLeft() > 1) {
        Commands commands = new Commands(connection);
        return commands.withoutAutosave(
            () -> {
              commands.rollBack();
              return Optional.empty();
            });
      }
      throw e;
    } finally {
      setRunning(false);
    }
  }

  /** Says whether a cancel of ours was sent. */
  private boolean setRunning(boolean now) {
    lock.lock();
    try {
      running = now;
      return stopped;
    } finally {
      lock.unlock();
    }
  }

  /** Asks the server to stop the call, from another thread. False if it is not running. */
  public boolean stop() {
    lock.lock();
    try {
      if (running) {
        stopped = true;
        statement.cancel();
      }
      return running;
    } catch (SQLException closed) {
      return false;
    } finally {
      lock.unlock();
    }
  }
}
