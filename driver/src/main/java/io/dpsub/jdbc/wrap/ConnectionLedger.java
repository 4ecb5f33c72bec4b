package io.dpsub.jdbc.wrap;

import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import org.postgresql.core.BaseConnection;

/** Who has each of a source's physical connections to one database, and what kind the source is. */
@SuppressWarnings("ReferenceEquality") // Connections have no equality but their identity.
final class ConnectionLedger {
  /** Longer than the catalog pool keeps an idle connection. */
  private static final long HANDOVER_NANOS = TimeUnit.SECONDS.toNanos(8);

  /** The handles that the application has open, on each connection that it has ever had. */
  private final Map<BaseConnection, List<WeakReference<Connection>>> handles = new WeakHashMap<>();

  private final Set<BaseConnection> ours = Collections.newSetFromMap(new WeakHashMap<>());
  private volatile boolean wraps;
  private volatile boolean keepsOpen;
  private volatile boolean closes;
  private volatile boolean shared;
  private boolean pools;

  /**
   * The application got a connection. False if we had it at that moment; it is then free by the
   * time that this returns, but may be closed.
   */
  synchronized boolean lend(BaseConnection physical, Connection handle) {
    wraps = handle != physical;
    if (!ours.contains(physical)) {
      List<WeakReference<Connection>> open =
          handles.computeIfAbsent(physical, first -> new ArrayList<>(1));
      // A container may close a handle behind our back.
      open.removeIf(earlier -> !isOpen(earlier));
      open.add(new WeakReference<>(handle));
      return true;
    }
    shared = true;
    long deadline = System.nanoTime() + HANDOVER_NANOS;
    try {
      while (ours.contains(physical) && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    ours.remove(physical);
    return false;
  }

  /** The application is about to close a handle, after which a pool may lend it to anyone. */
  synchronized void returning(BaseConnection physical, Connection handle) {
    List<WeakReference<Connection>> open = handles.getOrDefault(physical, List.of());
    for (int i = 0; i < open.size(); i++) {
      if (open.get(i).refersTo(handle)) {
        open.remove(i);
        return;
      }
    }
  }

  synchronized boolean isLent(BaseConnection physical) {
    return handles.getOrDefault(physical, List.of()).stream().anyMatch(ConnectionLedger::isOpen);
  }

  /** What closing the handle did shows whether the source is a pool. */
  synchronized void returned(BaseConnection physical, Connection handle) {
    if (isOpen(physical)) {
      keepsOpen = true;
      pools = pools || isClosed(handle);
    } else {
      closes = true;
      handles.remove(physical);
    }
  }

  /**
   * Takes a connection for our own use, if it is certain to be ours alone. One that the application
   * has had is so only if the source has shown itself a pool: Spring's SingleConnectionDataSource
   * merely ignores {@code close}.
   */
  synchronized boolean borrow(BaseConnection physical) {
    shared |= isLent(physical) || ours.contains(physical);
    if (shared) {
      return false;
    }
    boolean alone =
        !handles.containsKey(physical)
            || pools
            || handles.keySet().stream().filter(ConnectionLedger::isOpen).count() > 1;
    return alone && ours.add(physical);
  }

  synchronized void giveBack(BaseConnection physical) {
    ours.remove(physical);
    notifyAll();
  }

  /** Whether the application has, or its pool keeps, a connection that it has used. */
  synchronized boolean isInUse() {
    return handles.keySet().stream().anyMatch(ConnectionLedger::isOpen);
  }

  boolean isShared() {
    return shared;
  }

  /** Whether the source may be a pool. One that is not hands out pgjdbc's connections bare. */
  boolean wrapsConnections() {
    return wraps;
  }

  /** Whether a wait for the source is only the time that it takes to connect. */
  boolean connectsEachTime() {
    return !wraps || (closes && !keepsOpen);
  }

  private static boolean isOpen(WeakReference<Connection> reference) {
    Connection handle = reference.get();
    return handle != null && !isClosed(handle);
  }

  private static boolean isClosed(Connection handle) {
    try {
      return handle.isClosed();
    } catch (SQLException e) {
      return true;
    }
  }

  private static boolean isOpen(BaseConnection physical) {
    return !physical.getQueryExecutor().isClosed();
  }
}
