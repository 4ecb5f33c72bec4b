package io.dpsub.stats.collect;

import io.dpsub.stats.DatabaseIdentity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Owns all that a JVM has for one database and login. It outlasts the connections to it. */
final class Database {
  private static final int MOST_REMEMBERED = 64;
  private static final SampleMemory SAMPLE_MEMORY = new SampleMemory();

  /** The least recently opened first. Guarded by itself. */
  private static final Map<DatabaseIdentity, Database> ALL = new LinkedHashMap<>(4, 0.75f, true);

  final DatabaseIdentity identity;
  final AtomicBoolean tidied = new AtomicBoolean();
  final OpenConnections users = new OpenConnections();
  final CatalogPool pool = new CatalogPool(users);
  final FactCache cache = new FactCache();
  final FactLoader loader = new FactLoader(cache, pool);
  final StoredSamples samples = new StoredSamples(SAMPLE_MEMORY, cache::advance);
  final Refresher refresher = new Refresher(cache, loader, samples);
  final ProjectionUpkeep upkeep = new ProjectionUpkeep(pool, refresher);
  final Map<Object, Resident> residents = new ConcurrentHashMap<>();

  private Database(DatabaseIdentity identity) {
    this.identity = identity;
  }

  static Database join(DatabaseIdentity identity, OpenConnections.User user) {
    Database database;
    List<Database> unused = new ArrayList<>();
    synchronized (ALL) {
      database = ALL.computeIfAbsent(identity, Database::new);
      database.users.add(user);
      for (var oldest = ALL.values().iterator();
          ALL.size() > MOST_REMEMBERED && oldest.hasNext(); ) {
        Database candidate = oldest.next();
        if (candidate.users.isEmpty()) {
          oldest.remove();
          unused.add(candidate);
        }
      }
    }
    unused.forEach(Database::end);
    return database;
  }

  void leave(OpenConnections.User user) {
    users.removeIf(user::equals);
    pool.left(user);
    Object key = user.residentKey;
    Resident resident = key == null || isUsed(key) ? null : residents.get(key);
    if (resident != null) {
      resident.rest();
    }
  }

  boolean isUsed(Object residentKey) {
    return users.has(user -> residentKey.equals(user.residentKey));
  }

  static List<Database> all() {
    synchronized (ALL) {
      return List.copyOf(ALL.values());
    }
  }

  void end() {
    synchronized (ALL) {
      ALL.remove(identity, this);
    }
    residents.values().forEach(Resident::end);
    users.removeIf(user -> true);
    pool.closeForGood();
    cache.clear();
    samples.clear();
  }
}
