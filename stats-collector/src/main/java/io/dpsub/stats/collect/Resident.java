package io.dpsub.stats.collect;

/** What a higher layer keeps for a database, which starts and ends it. */
public interface Resident {
  /** A connection that uses it has opened. */
  void wake();

  /** The last of them has closed, and the JVM may end at once. No monitor is held. */
  void rest();

  /** The database is being forgotten. It must not wait. */
  void end();
}
