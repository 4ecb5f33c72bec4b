package io.dpsub.advisor;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.dpsub.advisor.learn.History;
import io.dpsub.advisor.learn.PlanKey;
import io.dpsub.advisor.learn.Verdict;
import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredPlans;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A statement's history in this JVM, kept in step with its plan file. */
final class Dossier {
  private static final long MOST_BYTES = 8L << 20;
  private static final int OWN_BYTES = 600;
  private static final long BETWEEN_FILE_CHECKS = Duration.ofSeconds(10).toNanos();
  private static final Logger LOG = LoggerFactory.getLogger(Dossier.class);
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  private static final Cache<Key, Dossier> CACHE =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MOST_BYTES)
          .weigher((Key key, Dossier dossier) -> OWN_BYTES + dossier.history.weight())
          .build();

  private record Key(PlanStore store, StatementId id) {}

  final History history;
  final Screening screening;

  /** Whether background work for it is queued. */
  final AtomicBoolean attended = new AtomicBoolean();

  private final Key key;
  private final List<PlanKey> rejected;
  private final int revision;
  private volatile boolean hasFile;
  private volatile long lastFileCheck = System.nanoTime();
  private volatile int tablesOutline;
  private volatile long generation;

  private Dossier(Key key) {
    this.key = key;
    Stage.STORE.enter();
    Optional<StoredPlans> file = key.store().read(key.id());
    StoredPlans stored = file.orElseGet(() -> StoredPlans.empty(key.id(), ""));
    hasFile = file.isPresent();
    revision = stored.revision();
    rejected = stored.rejected();
    history = new History(stored.verdicts());
    rejected.forEach(history::withdraw);
    screening = new Screening(history.hasWinner());
  }

  static Dossier of(PlanStore store, StatementId id) {
    return CACHE.get(new Key(store, id), Dossier::new);
  }

  static void forgetAll() {
    CACHE.invalidateAll();
  }

  boolean isRejected(PlanKey plan) {
    return rejected.stream().map(PlanKeys::effect).anyMatch(PlanKeys.effect(plan)::equals);
  }

  /** Whether a winner or a trial may be waiting for this execution. */
  boolean hasSomethingToRun(Execution execution) {
    return history.hasWinner()
        || (!execution.streamed() && history.wantsTrial(execution.preparable()));
  }

  /** Reopens the search if this reading's tables differ much from those of the one before. */
  void noticeTables(OrderableStatement statement) {
    if (statement.generation() > generation) {
      int outline = statement.tablesOutline();
      boolean changed = generation != 0 && outline != tablesOutline;
      tablesOutline = outline;
      generation = statement.generation();
      if (changed) {
        history.statisticsChanged();
      }
    }
  }

  boolean needsAttention() {
    return history.needsAttention()
        || ((hasFile || screening.hasBeenSlow())
            && System.nanoTime() - lastFileCheck > BETWEEN_FILE_CHECKS);
  }

  /**
   * Stores what was learned. If a command has edited the file, the edit wins and this is dropped.
   */
  synchronized void syncWithFile(StatementText text) {
    Stage.STORE.enter();
    lastFileCheck = System.nanoTime();
    List<Verdict> unsaved = history.takeUnsaved();
    Optional<StoredPlans> stored =
        unsaved.isEmpty() ? key.store().read(key.id()) : save(text, unsaved);
    if (isEdited(stored.orElse(null))) {
      CACHE.asMap().remove(key, this);
      return;
    }
    hasFile = stored.isPresent();
    if (hasFile) {
      key.store().touch(key.id());
    }
    CACHE.asMap().replace(key, this, this); // Weighs it again.
  }

  private Optional<StoredPlans> save(StatementText text, List<Verdict> verdicts) {
    verdicts.forEach(verdict -> LOG.debug("Statement {}: {}", key.id(), verdict));
    StoredPlans blank = StoredPlans.empty(key.id(), Fingerprint.of(text).shape());
    try {
      return key.store()
          .update(
              key.id(),
              file ->
                  isEdited(file) ? file : Objects.requireNonNullElse(file, blank).with(verdicts));
    } catch (IOException e) {
      if (!WARNED.getAndSet(true)) {
        LOG.warn(
            "Plans are kept in memory only: cannot write to {}: {}",
            key.store().folder(),
            e.toString());
      }
      return key.store().read(key.id());
    }
  }

  private boolean isEdited(@Nullable StoredPlans file) {
    return file == null ? hasFile : file.revision() != revision;
  }
}
