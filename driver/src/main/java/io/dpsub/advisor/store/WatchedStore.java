package io.dpsub.advisor.store;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** A store as a running driver uses it. No call waits for a server, unless its name says so. */
public interface WatchedStore {
  /** The folder or the table, for people. */
  String place();

  /** Whether it is known to hold nothing. */
  boolean isEmpty();

  /** The ids whose statements have appeared, changed or gone since the last call; at first all. */
  Set<String> refresh();

  /** By the text of its id. */
  Optional<StoredStatement> read(String name);

  /** Stores a change, now or soon, and returns what {@link #read} would. */
  Optional<StoredStatement> update(StatementId id, PlanStore.Change change) throws IOException;

  /** False while the first reading is under way. All callers together wait only so long for it. */
  default boolean awaitFirstReading(Duration limit) {
    return true;
  }

  /** Waits until the changes so far are stored and those of others are read, or that has failed. */
  default void awaitExchange(Duration limit) {}

  /** A connection of the application's has opened. */
  default void wake() {}

  /** The last one has closed. */
  default void rest() {}
}
