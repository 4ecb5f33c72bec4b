package io.dpsub.advisor;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.config.Options;
import io.dpsub.monitor.Monitor;
import io.dpsub.sql.Analysis;
import io.dpsub.sql.Analyzer;
import io.dpsub.sql.JoinStatement;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.CatalogUnavailableException;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.SessionContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One text as one session sees it. All databases share one cache of these, bounded in bytes. */
final class CachedStatement {
  private static final long MOST_BYTES = 16L << 20;
  private static final int OWN_BYTES = 600;

  private static final Cache<Key, CachedStatement> CACHE =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MOST_BYTES)
          .weigher((Key key, CachedStatement statement) -> statement.weight())
          .build();

  private record Key(
      StatementText text, SessionContext session, DatabaseIdentity database, Options options) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key
          && text.equals(key.text)
          && session.equals(key.session)
          && Objects.equals(database, key.database)
          && Objects.equals(options, key.options);
    }

    /** The other parts seldom differ, and are slow to hash. */
    @Override
    public int hashCode() {
      return 31 * text.hashCode() + session.hashCode();
    }
  }

  private record Dated(OldReading reading, long generation) {}

  private final Key key;
  private final StatementId id;

  private volatile @Nullable Dated latest;

  private CachedStatement(Key key) {
    this.key = key;
    id = new StatementId(Fingerprint.of(key.text()).digest(), key.session());
  }

  static CachedStatement of(DatabaseIdentity database, Execution execution, Options options) {
    Stage.LOOKUP.enter();
    Key key = new Key(execution.text(), execution.session(), database, options);
    CachedStatement known = CACHE.getIfPresent(key);
    if (known != null) {
      return known;
    }
    CachedStatement created = new CachedStatement(key);
    return Objects.requireNonNullElse(CACHE.asMap().putIfAbsent(key, created), created);
  }

  static void forgetAll() {
    CACHE.invalidateAll();
  }

  /** The heap that a text and its copy without comments take at most. */
  static int bytesOf(StatementText text) {
    return 4 * text.original().length();
  }

  StatementId id() {
    return id;
  }

  StatementText text() {
    return key.text();
  }

  /** Null if it was never read, or the catalog has changed since. */
  @Nullable OldReading reading(long generation) {
    Dated dated = latest;
    return dated != null && dated.generation() == generation ? dated.reading() : null;
  }

  /** Parses the text and looks its names up. That the catalog was unavailable is not remembered. */
  OldReading read(Catalog catalog, long generation) {
    long start = System.nanoTime();
    try {
      Stage.ANALYSIS.enter();
      Analysis analysis = Analyzer.analyze(text(), catalog, key.options().minTables());
      OldReading reading =
          analysis instanceof JoinStatement joins
              ? new OrderableStatement(this, joins, generation)
              : new OldReading.Refused((Analysis.Unchanged) analysis);
      if (!isUnavailable(reading)) {
        latest = new Dated(reading, generation);
        reweigh();
      }
      return reading;
    } catch (CatalogUnavailableException e) {
      return OldReading.Refused.because(Reason.CATALOG_UNAVAILABLE);
    } finally {
      Monitor.global().addPlanningTime(System.nanoTime() - start);
    }
  }

  static boolean isUnavailable(OldReading reading) {
    return reading instanceof OldReading.Refused refused
        && refused.why().reason() == Reason.CATALOG_UNAVAILABLE;
  }

  void reweigh() {
    CACHE.asMap().replace(key, this, this);
  }

  private int weight() {
    Dated dated = latest;
    int read =
        dated != null && dated.reading() instanceof OrderableStatement orderable
            ? orderable.weight(text().body().length())
            : 0;
    return OWN_BYTES + bytesOf(text()) + read;
  }
}
