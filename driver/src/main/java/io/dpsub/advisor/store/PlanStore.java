package io.dpsub.advisor.store;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the plans of one database and login are kept: in files, or in a table. */
public interface PlanStore {
  /** The format that is written. */
  int FORMAT = PlanFormat.NUMBER;

  /** The most statements kept. Those unused for longest go first, but never an operator's. */
  int MOST_STATEMENTS = 2000;

  /** The most that they hold together. */
  long MOST_BYTES = 32L << 20;

  /**
   * A change to one statement. Null stands for none, so returning it forgets the statement. It may
   * be applied more than once.
   */
  @FunctionalInterface
  interface Change {
    @Nullable StoredStatement apply(@Nullable StoredStatement stored);
  }

  /** The folder or the table, for people. */
  String place();

  /** Nothing if the statement is absent or cannot be read. */
  Optional<StoredStatement> read(StatementId id) throws IOException;

  /** Every statement that can be read, in the order of the ids. */
  List<StoredStatement> list() throws IOException;

  /** What is ignored among the statements whose ids start like this, a sentence each. */
  List<String> damage(String idStart) throws IOException;

  /**
   * Applies a change to the statement as it is now, and returns what is stored afterwards.
   *
   * @throws IOException also if a later version wrote the statement, which then stays as it is
   */
  Optional<StoredStatement> update(StatementId id, Change change) throws IOException;

  /** Fails as an update would, before time is spent on what it is to store. */
  void checkWritable() throws IOException;
}
