package io.dpsub.advisor.store;

import com.google.common.util.concurrent.Striped;
import io.dpsub.stats.store.StateDirectory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;

/** Keeps other threads and processes from writing while a file is read, changed and replaced. */
final class StoreLock {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(3);
  private static final long PAUSE_MILLIS = 5;

  /** Threads take turns, because closing any channel to a file drops the whole process's lock. */
  private static final Striped<Lock> TURNS = Striped.lock(8);

  private StoreLock() {}

  /** Work that is done under the lock. */
  @FunctionalInterface
  interface Work<T> {
    T run() throws IOException;
  }

  static <T> T holding(Path folder, Work<T> work) throws IOException {
    StateDirectory.createFolder(folder);
    Path file = folder.resolve(".lock");
    Lock turn = TURNS.get(folder.toRealPath());
    try {
      if (!turn.tryLock(PATIENCE_NANOS, TimeUnit.NANOSECONDS)) {
        throw new IOException("another thread keeps " + file + " locked");
      }
      try {
        return holdingFile(file, work);
      } finally {
        turn.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for " + file);
    }
  }

  private static <T> T holdingFile(Path file, Work<T> work)
      throws IOException, InterruptedException {
    try (FileChannel channel =
        FileChannel.open(
            file,
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
            StateDirectory.permissions(file, "rw-------"))) {
      long start = System.nanoTime();
      while (!tryLock(channel)) {
        if (System.nanoTime() - start > PATIENCE_NANOS) {
          throw new IOException("another process keeps " + file + " locked");
        }
        Thread.sleep(PAUSE_MILLIS);
      }
      return work.run();
    }
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false; // A copy of the driver in another class loader holds it.
    }
  }
}
