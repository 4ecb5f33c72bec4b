package io.dpsub.stats.collect;

import io.dpsub.stats.BackgroundThreads;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.Table;
import io.dpsub.stats.TableProjection;
import io.dpsub.stats.Witness;
import io.dpsub.stats.sample.Samples;
import io.dpsub.stats.store.StateDirectory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * One user connection's handle on a database's statistics. All handles with the same identity share
 * one {@link Database}. Reads still work through a closed handle, while another is open or was a
 * moment ago.
 */
public final class StatisticsCollector implements AutoCloseable {

  private static final Duration SHUTDOWN_WAIT = Duration.ofSeconds(8);

  private static final int ATTEMPTS = 4;

  /** A closed connection counts against the limit until its server process has ended. */
  private static final Duration SESSION_EXIT = Duration.ofMillis(50);

  private final Database shared;
  private final SnapshotFacts snapshot;
  private final OpenConnections.User user;
  private final AtomicBoolean closed = new AtomicBoolean();

  private StatisticsCollector(Database shared, SnapshotFacts snapshot, OpenConnections.User user) {
    this.shared = shared;
    this.snapshot = snapshot;
    this.user = user;
  }

  /** Opens a handle. Nothing is read and no connection is made until a name is looked up. */
  public static StatisticsCollector open(
      DatabaseIdentity identity, ConnectionSource source, Path stateDir) {
    OpenConnections.User user = new OpenConnections.User(source);
    Database shared = Database.join(identity, user);
    shared.samples.dropIfReplaced();
    if (!shared.tidied.getAndSet(true)) {
      BackgroundThreads.forStatistics(
              () -> StateDirectory.removeAbandonedDrafts(StateDirectory.folder(stateDir, identity)))
          .start();
    }
    return new StatisticsCollector(shared, new SnapshotFacts(stateDir, identity), user);
  }

  /**
   * The database's resident under this key, which this handle uses from now on.
   *
   * @param create gets a handle for background work, which stands for no connection
   */
  public Resident resident(Object key, Function<StatisticsCollector, Resident> create) {
    OpenConnections.User nobody =
        new OpenConnections.User(
            () -> {
              throw Unavailable.CLOSED.exception();
            });
    nobody.residentKey = key;
    user.residentKey = key;
    Resident resident =
        shared.residents.computeIfAbsent(
            key, absent -> create.apply(new StatisticsCollector(shared, snapshot, nobody)));
    resident.wake();
    return resident;
  }

  /** Those of all databases. */
  public static List<Resident> residents() {
    return Database.all().stream().flatMap(each -> each.residents.values().stream()).toList();
  }

  /** Whether the application has a connection open that uses this handle's resident. */
  public boolean isInUse() {
    Object key = user.residentKey;
    return key != null && shared.isUsed(key);
  }

  /** Asks for the connections that are reserved in a database, under any login. */
  public static void giveWayToDdl(DatabaseIdentity target) {
    for (Database each : Database.all()) {
      if (each.identity.server().equals(target.server())
          && each.identity.database().equals(target.database())) {
        each.pool.recall(Unavailable.DDL);
      }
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
    for (Database database : Database.all()) {
      made |= database.pool.makeRoom(refusal);
    }
    return made;
  }

  /**
   * Ends all databases, with their pools and residents, and waits for the collector's threads to
   * end.
   */
  public static void shutDownAll() {
    Database.all().forEach(Database::end);
    BackgroundThreads.awaitEnd(BackgroundThreads.STATISTICS, SHUTDOWN_WAIT);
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
    return shared.pool.reserve();
  }

  /** Runs a job on a connection that is not reserved, in turn with the reads of the catalog. */
  public <T> CompletableFuture<T> submit(ConnectionJob<T> job) {
    return shared.pool.submit(job);
  }

  /**
   * Whether the server says in time that these witnesses hold. If they do not, all is forgotten.
   */
  public boolean confirms(Set<Witness> witnesses, Duration wait) {
    String sql = "SELECT " + Witness.holds(witnesses);
    CompletableFuture<Boolean> answer =
        submit(
            connection -> {
              try (Statement statement = connection.createStatement();
                  ResultSet row = statement.executeQuery(sql)) {
                boolean holds = row.next() && row.getBoolean(1);
                if (!holds) {
                  invalidate();
                }
                return holds;
              }
            });
    try {
      return answer.get(wait.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /**
   * Has the projections of these tables merged or rebuilt in the background, if that is due and
   * granted.
   */
  public void maintain(Collection<Table> tables) {
    tables.stream()
        .flatMap(table -> table.projections().stream())
        .filter(TableProjection::maintainable)
        .min(Comparator.comparing(TableProjection::fresh))
        .ifPresent(shared.upkeep::startIfDue);
  }

  /** How many jobs and reads are waiting or under way. */
  public int pendingJobs() {
    return shared.pool.jobs();
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      shared.leave(user);
    }
  }
}
