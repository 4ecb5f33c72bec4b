package io.dpsub.advisor.statement;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.dpsub.config.Options;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.SessionContext;
import org.jspecify.annotations.Nullable;

/** The readings of all databases, bounded in bytes, and how far the parser has warmed up. */
public final class ParseCache {
  private static final long MOST_BYTES = 16L << 20;

  /**
   * What a first reading may take on a small machine, mostly to load classes. A wait that ends too
   * soon is all loss, so this errs on the long side.
   */
  private static final long FIRST_READING_NANOS = 500_000_000;

  private record Key(
      StatementText text, SessionContext session, DatabaseIdentity database, Options options) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key
          && text.equals(key.text)
          && session.equals(key.session)
          && database.equals(key.database)
          && options.equals(key.options);
    }

    /** The other parts seldom differ, and are slow to hash. */
    @Override
    public int hashCode() {
      return 31 * text.hashCode() + session.hashCode();
    }
  }

  private final Cache<Key, ParsedText> cache =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Math.min(MOST_BYTES, Runtime.getRuntime().maxMemory() / 8))
          .weigher((Key key, ParsedText statement) -> statement.bytes())
          .build();

  private volatile long startUpNanos = FIRST_READING_NANOS;

  /** Loads the classes that a caller needs to find a verdict. The parser's wait for a need. */
  public void warmUp() {
    Fingerprint.of(StatementText.of("SELECT 1", false, true));
    ServerSession.warmUp();
  }

  void warmedUp() {
    startUpNanos = 0;
  }

  /** What the next reading is expected to take beyond its usual time. */
  long startUpNanos() {
    return startUpNanos;
  }

  @Nullable ParsedText get(DatabaseIdentity database, Execution execution) {
    return cache.getIfPresent(key(database, execution));
  }

  void put(DatabaseIdentity database, Execution execution, ParsedText statement) {
    warmedUp();
    cache.put(key(database, execution), statement);
  }

  private static Key key(DatabaseIdentity database, Execution execution) {
    return new Key(execution.text(), execution.session().context(), database, execution.options());
  }
}
