package io.dpsub.advisor;

import io.dpsub.advisor.history.Histories;
import io.dpsub.advisor.history.HistoryCache;
import io.dpsub.advisor.learn.Learner;
import io.dpsub.advisor.learn.LearningThreads;
import io.dpsub.advisor.learn.QuickTexts;
import io.dpsub.advisor.statement.ParseCache;
import io.dpsub.advisor.statement.Preloader;
import io.dpsub.advisor.statement.StatementReader;
import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.SharedTable;
import io.dpsub.advisor.store.WatchedFolder;
import io.dpsub.advisor.store.WatchedStore;
import io.dpsub.advisor.store.WatchedTable;
import io.dpsub.config.Mode;
import io.dpsub.config.Options;
import io.dpsub.monitor.Faults;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.collect.StatisticsCollector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the advisors of a JVM share: threads, caches, and what is known of each database. */
final class Databases {
  private static final int MOST_UNUSED = 64;

  /** It outlasts the connections to it. */
  record Database(
      Histories histories, StatementReader readings, Learner learner, QuickTexts quickTexts) {}

  private record Key(DatabaseIdentity identity, Path stateDir, @Nullable RelationName table) {}

  private final LearningThreads threads = new LearningThreads();
  private final HistoryCache historyCache = new HistoryCache();
  private final ParseCache readingCache = new ParseCache();

  /** The least recently opened first. */
  private final Map<Key, Database> databases = new LinkedHashMap<>(4, 0.75f, true);

  /** The database, with the connection counted among its users. */
  synchronized Database join(DatabaseIdentity identity, Options options, StatisticsCollector user) {
    RelationName table = options.mode() == Mode.OFF ? null : options.planTable();
    Key key = new Key(identity, options.stateDir(), table);
    boolean first = !databases.containsKey(key);
    Database database = databases.computeIfAbsent(key, this::create);
    database.histories().store().join(user);
    database.learner().join(user);
    if (first && options.mode() == Mode.AUTO && !database.histories().store().isEmpty()) {
      threads.readers().execute(() -> Faults.contain(() -> preload(database, options, user)));
    }
    for (var oldest = databases.values().iterator();
        databases.size() > MOST_UNUSED && oldest.hasNext(); ) {
      if (!oldest.next().learner().isInUse()) {
        oldest.remove();
      }
    }
    return database;
  }

  private void preload(Database database, Options options, StatisticsCollector user) {
    try (StatisticsCollector statistics = user.forBackground()) {
      new Preloader(readingCache, options, database.learner()::isInUse)
          .preload(database.histories().storedWinners(StatementReader.PATIENCE), statistics);
    }
  }

  private Database create(Key key) {
    WatchedStore store =
        key.table() == null
            ? new WatchedFolder(FolderStore.of(key.stateDir(), key.identity()))
            : new WatchedTable(new SharedTable(key.table()));
    Histories histories = new Histories(store, historyCache, System::nanoTime);
    StatementReader readings = new StatementReader(key.identity(), readingCache, threads.readers());
    return new Database(
        histories, readings, new Learner(threads, histories, readings), new QuickTexts());
  }

  void warmUp() {
    readingCache.warmUp();
  }

  boolean awaitIdle(Duration limit) throws InterruptedException {
    long end = System.nanoTime() + limit.toNanos();
    for (Learner learner : learners()) {
      if (!learner.awaitIdle(Duration.ofNanos(end - System.nanoTime()))) {
        return false;
      }
    }
    return true;
  }

  void shutDown() throws InterruptedException {
    learners().forEach(Learner::stop);
    threads.shutDown();
  }

  private synchronized List<Learner> learners() {
    return databases.values().stream().map(Database::learner).toList();
  }
}
