package io.dpsub.stats.collect;

import io.dpsub.stats.ConnectionSource;
import java.time.Instant;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The application's open connections to one database, or the data sources that stand for them. */
final class OpenConnections {
  static final class User {
    final ConnectionSource source;
    volatile @Nullable Object residentKey;
    private final Instant joined = Instant.now();

    User(ConnectionSource source) {
      this.source = source;
    }

    Instant loggedIn() {
      return Objects.requireNonNullElse(source.loggedIn(), joined);
    }
  }

  private final Deque<User> users = new ConcurrentLinkedDeque<>();

  void add(User user) {
    users.removeIf(old -> old.source.isAbandoned());
    users.add(user);
  }

  void removeIf(Predicate<User> closed) {
    users.removeIf(closed);
  }

  boolean isEmpty() {
    return !has(user -> true);
  }

  boolean has(Predicate<User> wanted) {
    return users.stream().anyMatch(user -> wanted.test(user) && !user.source.isAbandoned());
  }

  /** Its password is the likeliest to work. */
  @Nullable User newest() {
    return users.stream()
        .filter(user -> !user.source.isAbandoned())
        .reduce((best, next) -> best.loggedIn().isAfter(next.loggedIn()) ? best : next)
        .orElse(null);
  }
}
