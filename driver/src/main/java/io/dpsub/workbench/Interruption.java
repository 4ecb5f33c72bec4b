package io.dpsub.workbench;

import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.postgresql.PGConnection;

/**
 * Lets a command finish tidily on Ctrl-C. While one is open, the signal cancels the running
 * statement, and the JVM waits for {@link #close()} before it exits.
 */
public final class Interruption implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final long CANCEL_EVERY_MILLIS = 200;

  private final Thread hook = new Thread(this::interrupt, "dpsub-interruption");
  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile boolean requested;
  private volatile boolean cleaningUp;
  private volatile Cancellation running = () -> {};

  /** Stops the work at hand. It is called from another thread, and repeatedly. */
  public interface Cancellation {
    void cancel() throws SQLException;
  }

  public Interruption() {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  public boolean requested() {
    return requested;
  }

  /** Names the statement that is about to run, and throws if Ctrl-C was pressed already. */
  public void watch(Statement statement) throws SQLException {
    watch(
        () -> {
          statement.cancel();
          // pgjdbc ignores that while it fetches from a cursor.
          if (statement.getFetchSize() > 0) {
            statement.getConnection().unwrap(PGConnection.class).cancelQuery();
          }
        });
  }

  /** Names the way to stop work that has begun. */
  public void watchFromNow(Cancellation cancellation) {
    running = cancellation;
  }

  /**
   * From now on Ctrl-C cancels nothing, and the JVM waits for the command however long it takes.
   */
  public void awaitCleanUp() {
    running = () -> {};
    cleaningUp = true;
  }

  /** Names the way to stop what is about to run, and throws if Ctrl-C was pressed already. */
  public void watch(Cancellation cancellation) throws SQLException {
    running = cancellation;
    if (requested) {
      throw new SQLException("interrupted", "57014");
    }
  }

  /** Does what Ctrl-C does, and returns once the command has finished. */
  public void interrupt() {
    requested = true;
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      // A cancel is lost if it arrives just before the statement starts.
      do {
        cancelRunning();
      } while (!finished.await(CANCEL_EVERY_MILLIS, TimeUnit.MILLISECONDS)
          && (cleaningUp || System.nanoTime() - deadline < 0));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void cancelRunning() {
    try {
      running.cancel();
    } catch (SQLException e) {
      // It is closed, so there is nothing to cancel.
    }
  }

  @Override
  public void close() {
    finished.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The JVM is shutting down, and the hook has just been released.
    }
  }
}
