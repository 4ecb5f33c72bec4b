package io.dpsub.jdbc;

import io.dpsub.jdbc.session.SessionTracker;
import io.dpsub.pin.WriteSavepoints;
import java.util.concurrent.locks.ReentrantLock;

/**
 * What is known about one physical connection.
 *
 * @param lock makes a pinned run and its undoing one step, for callers that share a connection
 *     between threads as pgjdbc allows. It guards the tracker too
 */
record Backend(
    SessionTracker tracker,
    ConnectionRuns runs,
    ScannedText.Recent prepared,
    WriteSavepoints savepoints,
    ReentrantLock lock) {
  Backend(SessionTracker tracker) {
    this(
        tracker,
        new ConnectionRuns(),
        new ScannedText.Recent(),
        new WriteSavepoints(),
        new ReentrantLock());
  }
}
