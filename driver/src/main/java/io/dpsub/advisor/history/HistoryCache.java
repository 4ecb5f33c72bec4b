package io.dpsub.advisor.history;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.WatchedStore;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The histories of all databases, bounded in bytes. One that is dropped is read from its file. */
public final class HistoryCache {
  private static final long MOST_BYTES = 8L << 20;

  private record Key(WatchedStore store, StatementId id) {}

  private final Cache<Key, FiledHistory> cache =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Math.min(MOST_BYTES, Runtime.getRuntime().maxMemory() / 16))
          .weigher((Key key, FiledHistory history) -> history.bytes())
          .build();

  FiledHistory get(WatchedStore store, StatementId id, Supplier<FiledHistory> loader) {
    return cache.get(new Key(store, id), key -> loader.get());
  }

  List<FiledHistory> of(WatchedStore store) {
    return cache.asMap().entrySet().stream()
        .filter(entry -> entry.getKey().store().equals(store))
        .map(Map.Entry::getValue)
        .toList();
  }

  void reweigh(WatchedStore store, FiledHistory history) {
    cache.asMap().replace(new Key(store, history.id), history, history);
  }

  void remove(WatchedStore store, FiledHistory history) {
    cache.asMap().remove(new Key(store, history.id), history);
  }
}
