package io.dpsub.stats.collect;

import io.dpsub.stats.Catalog;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.sample.Samples;
import io.dpsub.stats.store.StateDirectory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * One user connection's handle on a database's statistics. All handles with the same identity share
 * a cache, which outlasts them, and a pool, which closes with the last of them.
 */
public final class StatisticsCollector implements AutoCloseable {
  private static final int MAX_REMEMBERED_DATABASES = 64;
  private static final Duration SHUTDOWN_WAIT = Duration.ofSeconds(8);

  private static final int ATTEMPTS = 4;

  /** A closed connection counts against the limit until its server process has ended. */
  private static final Duration SESSION_EXIT = Duration.ofMillis(50);

  /** The least recently opened first. Guarded by itself. */
  private static final Map<DatabaseIdentity, Shared> DATABASES = new LinkedHashMap<>();

  private static final SampleMemory SAMPLE_MEMORY = new SampleMemory();

  private final Shared shared;
  private final ConnectionSource source;
  private final SnapshotFacts snapshot;
  private final boolean user;
  private final AtomicBoolean closed = new AtomicBoolean();

  private static final class Shared {
    final AtomicBoolean tidied = new AtomicBoolean();
    final FactCache cache = new FactCache();
    final CatalogPool pool = new CatalogPool();
    final FactLoader loader = new FactLoader(cache, pool);
    final StoredSamples samples = new StoredSamples(SAMPLE_MEMORY, cache::advance);
    final Refresher refresher = new Refresher(cache, loader, samples);

    void forget() {
      pool.closeNow();
      cache.clear();
      samples.clear();
    }
  }

  private StatisticsCollector(
      Shared shared, ConnectionSource source, SnapshotFacts snapshot, boolean user) {
    this.user = user;
    this.shared = shared;
    this.source = source;
    this.snapshot = snapshot;
  }

  /** Opens a handle. Nothing is read and no connection is made until a name is looked up. */
  public static StatisticsCollector open(
      DatabaseIdentity identity, ConnectionSource source, Path stateDir) {
    Shared shared;
    synchronized (DATABASES) {
      shared = Objects.requireNonNullElseGet(DATABASES.remove(identity), Shared::new);
      DATABASES.put(identity, shared);
      shared.pool.open(source, true);
      for (var oldest = DATABASES.values().iterator();
          DATABASES.size() > MAX_REMEMBERED_DATABASES && oldest.hasNext(); ) {
        Shared candidate = oldest.next();
        if (!candidate.pool.isInUse()) {
          oldest.remove();
          candidate.forget();
        }
      }
    }
    shared.samples.dropIfReplaced();
    if (!shared.tidied.getAndSet(true)) {
      DaemonThreads.create(
              () -> StateDirectory.removeAbandonedDrafts(StateDirectory.folder(stateDir, identity)))
          .start();
    }
    return new StatisticsCollector(shared, source, new SnapshotFacts(stateDir, identity), true);
  }

  /**
   * Another handle, for catalog reads that may outlast this one. It does not count as a connection
   * of the application's.
   */
  public StatisticsCollector forBackground() {
    shared.pool.open(source, false);
    return new StatisticsCollector(shared, source, snapshot, false);
  }

  /** Asks for the connections that are reserved in a database, under any login. */
  public static void giveWayToDdl(DatabaseIdentity target) {
    synchronized (DATABASES) {
      DATABASES.forEach(
          (identity, database) -> {
            if (identity.server().equals(target.server())
                && identity.database().equals(target.database())) {
              database.pool.recall(Unavailable.DDL);
            }
          });
    }
  }

  /**
   * Opens a connection for the application. If the server has no room for it while our pools take
   * up some, they make way and it is tried again.
   */
  public static Connection connectAhead(ConnectionSource application) throws SQLException {
    for (int attempt = 1; ; attempt++) {
      try {
        return application.open();
      } catch (SQLException e) {
        // A pool's exception comes after its own timeout, which must not be multiplied.
        if (Unavailable.of(e) != Unavailable.NO_SLOT
            || e instanceof SQLTransientException
            || attempt == ATTEMPTS
            || !makeRoom(e)) {
          throw e;
        }
        LockSupport.parkNanos(SESSION_EXIT.toNanos() * attempt);
      }
    }
  }

  private static boolean makeRoom(SQLException refusal) {
    boolean made = false;
    synchronized (DATABASES) {
      for (Shared database : DATABASES.values()) {
        made |= database.pool.makeRoom(refusal);
      }
    }
    return made;
  }

  /** Closes all pools, empties all caches and waits for the collector's threads to end. */
  public static void shutDownAll() {
    synchronized (DATABASES) {
      DATABASES.values().forEach(Shared::forget);
      DATABASES.clear();
    }
    DaemonThreads.awaitAll(SHUTDOWN_WAIT);
  }

  /**
   * The catalog as a session sees it.
   *
   * @param wait how long each call may wait for the server; a read that takes longer goes on, and
   *     serves a later call
   */
  public Catalog catalog(SessionContext session, Duration wait) {
    shared.refresher.refreshIfDue();
    return new SessionCatalog(shared.cache, shared.loader, snapshot, session, wait, false);
  }

  /**
   * The same, but read anew where the server answers in time. For what is shown to a user, who must
   * not see estimates from rows that row security has hidden since they were stored.
   */
  public Catalog currentCatalog(SessionContext session, Duration wait) {
    return new SessionCatalog(shared.cache, shared.loader, snapshot, session, wait, true);
  }

  /**
   * A number that changes when something handed out earlier is out of date. Read it before the
   * lookups that it is to vouch for. Asking also starts the background refresh when one is due.
   */
  public long generation() {
    shared.refresher.refreshIfDue();
    return shared.cache.generation();
  }

  /** Starts a refresh now. The result completes when it is over, whatever it could read. */
  public CompletableFuture<Void> refresh() {
    return shared.refresher.refresh();
  }

  /** Forgets everything, as after DDL or a rewrite that failed. */
  public void invalidate() {
    shared.cache.invalidate();
  }

  /** The samples that {@code dpsub warm --sample} stored. They are the login role's to see. */
  public Samples samples() {
    return shared.samples.get(StateDirectory.samplesFile(snapshot.stateDir(), snapshot.identity()));
  }

  /** The samples that a session may use: none under SET ROLE. */
  public Samples samples(SessionContext session) {
    return session.role() == null ? samples() : Samples.NONE;
  }

  /**
   * Sets one of the pool's connections aside. This handle may be closed, if the application has
   * another connection open.
   *
   * @throws SQLException which {@link Unavailable#of} may explain
   */
  public ReservedConnection reserve() throws SQLException {
    return shared.pool.reserve(source);
  }

  /** Runs a job on a connection that is not reserved, in turn with the reads of the catalog. */
  public <T> CompletableFuture<T> submit(ConnectionJob<T> job) {
    return shared.pool.submit(job);
  }

  /** Whether its data source has been closed or let go of, which closes no handle. */
  public boolean isAbandoned() {
    return source.isAbandoned();
  }

  /** How many jobs and reads are waiting or under way. */
  public int pendingJobs() {
    return shared.pool.jobs();
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      shared.pool.close(source, user);
    }
  }
}
