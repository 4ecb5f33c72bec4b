package io.dpsub.jdbc;

import io.dpsub.advisor.RunCounts;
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
    RunCounts runs,
    JoinTexts texts,
    WriteSavepoints savepoints,
    ReentrantLock lock) {
  Backend() {
    this(
        new SessionTracker(),
        new RunCounts(),
        new JoinTexts(),
        new WriteSavepoints(),
        new ReentrantLock());
  }
}
