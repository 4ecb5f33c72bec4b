package io.dpsub.advisor;

import io.dpsub.monitor.Faults;
import io.dpsub.sql.text.StatementText;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One daemon thread for work that no caller waits for. It ends when it has been idle a while. */
final class Background {
  private static final long IDLE_MILLIS = 2000;
  private static final long SHUTDOWN_MILLIS = 5000;
  private static final int BYTES_PER_TASK = 8_000;
  private static final int MOST_BYTES = 8_000_000;

  private record Task(Runnable work, int bytes) {}

  private final Deque<Task> queue = new ArrayDeque<>();
  private int queuedBytes;
  private boolean busy;
  private @Nullable Thread thread;

  /** Queues work that holds on to a statement. False if too much is waiting already. */
  synchronized boolean submit(StatementText text, Runnable work) {
    int bytes = BYTES_PER_TASK + CachedStatement.bytesOf(text);
    if (queuedBytes + bytes > MOST_BYTES) {
      return false;
    }
    if (thread == null || !thread.isAlive()) {
      // The caller must not lend the thread its thread-locals or class loader.
      Thread worker = new Thread(null, this::work, "dpsub-advisor", 0, false);
      worker.setContextClassLoader(Background.class.getClassLoader());
      worker.setDaemon(true);
      worker.start();
      thread = worker;
    }
    queue.add(new Task(work, bytes));
    queuedBytes += bytes;
    notifyAll();
    return true;
  }

  /** Waits until nothing is queued or running. False if the time ran out first. */
  synchronized boolean awaitIdle(Duration limit) throws InterruptedException {
    long end = System.nanoTime() + limit.toNanos();
    while ((busy || !queue.isEmpty()) && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    return !busy && queue.isEmpty();
  }

  /** Drops what is queued and waits for the thread to end. Later work starts a new one. */
  void shutDown() throws InterruptedException {
    Thread worker;
    synchronized (this) {
      queue.clear();
      queuedBytes = 0;
      worker = thread;
    }
    if (worker != null) {
      worker.interrupt();
      worker.join(SHUTDOWN_MILLIS);
    }
  }

  private void work() {
    for (Task task = next(); task != null; task = next()) {
      Faults.contain(task.work());
    }
  }

  private synchronized @Nullable Task next() {
    busy = false;
    notifyAll();
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(IDLE_MILLIS);
    try {
      while (queue.isEmpty() && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      }
    } catch (InterruptedException shutDown) {
      Thread.currentThread().interrupt();
    }
    Task task = queue.poll();
    if (task == null) {
      thread = null;
    } else {
      busy = true;
      queuedBytes -= task.bytes();
    }
    return task;
  }
}
