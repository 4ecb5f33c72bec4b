package io.dpsub.cli.ab;

import io.dpsub.workbench.ab.Connections;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Loads and compiles both drivers' code on a trivial join. An application pays for that once, and
 * here it would all be charged to whichever query comes first.
 */
final class RunIn {
  private static final AtomicBoolean DONE = new AtomicBoolean();
  private static final Duration MOST_TIME = Duration.ofMillis(1500);
  private static final int RUNS = 400;
  private static final WorkloadQuery JOIN =
      WorkloadQuery.of(
          "run-in",
          "SELECT a.amname FROM pg_catalog.pg_am a JOIN pg_catalog.pg_am b ON b.oid = a.oid"
              + " JOIN pg_catalog.pg_am c ON c.oid = b.oid WHERE a.amname = ?",
          "heap");

  private RunIn() {}

  static void once(Connections connections, AbSettings settings) throws SQLException, IOException {
    if (DONE.getAndSet(true)) {
      return;
    }
    long deadline = System.nanoTime() + MOST_TIME.toNanos();
    try (Contestant side = new Contestant(connections, connections.dpsub(), JOIN, settings)) {
      for (int i = 0; i < RUNS && System.nanoTime() - deadline < 0; i++) {
        side.run();
      }
    } catch (SQLException e) {
      // A role may be barred from the catalog; its own queries can still be measured.
      if (!connections.alive()) {
        throw e;
      }
    }
  }
}
