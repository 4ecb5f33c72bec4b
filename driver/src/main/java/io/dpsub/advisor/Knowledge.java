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
import io.dpsub.stats.collect.Resident;
import io.dpsub.stats.collect.StatisticsCollector;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What is learned about one database, and kept in one store. The database owns it. */
record Knowledge(
    Histories histories, StatementReader readings, Learner learner, QuickTexts quickTexts)
    implements Resident {
  /** The limits on threads and memory, which hold for all databases of a JVM together. */
  record Shared(LearningThreads threads, HistoryCache histories, ParseCache parsed) {}

  private record Store(Path stateDir, @Nullable RelationName table) {}

  static Knowledge of(
      StatisticsCollector user, DatabaseIdentity identity, Options options, Shared shared) {
    RelationName table = options.mode() == Mode.OFF ? null : options.planTable();
    return (Knowledge)
        user.resident(
            new Store(options.stateDir(), table),
            database -> {
              WatchedStore store =
                  table == null
                      ? new WatchedFolder(FolderStore.of(options.stateDir(), identity))
                      : new WatchedTable(new SharedTable(table), database);
              Histories histories = new Histories(store, shared.histories, System::nanoTime);
              if (options.mode() == Mode.AUTO && !store.isEmpty()) {
                Preloader preloader = new Preloader(shared.parsed, options, database);
                shared
                    .threads
                    .readers()
                    .execute(
                        () ->
                            Faults.contain(
                                () ->
                                    preloader.preload(
                                        histories.storedWinners(StatementReader.PATIENCE))));
              }
              StatementReader readings =
                  new StatementReader(identity, shared.parsed, shared.threads.readers());
              Learner learner = new Learner(shared.threads, histories, readings, database);
              return new Knowledge(histories, readings, learner, new QuickTexts());
            });
  }

  @Override
  public void wake() {
    histories.store().wake();
    learner.wake();
  }

  @Override
  public void rest() {
    Faults.contain(learner::rest);
    Faults.contain(histories.store()::rest);
  }

  @Override
  public void end() {
    learner.stop();
  }
}
