package io.dpsub.it.plans;

import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.StoredStatement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Plans that 0.2.0 stored, for queries over {@code schema.sql}. */
final class Format2Files {
  /** {@link #overPairs} with {@code count(*)}, tuned. */
  static final String TUNED = "cc760a63";

  /** With {@code min(c.x)}, and its winner pinned. */
  static final String PINNED = "a2610ce0";

  /** With {@code max(c.x)}, and its winner rejected. */
  static final String REJECTED = "93fd1a02";

  /** {@link #INSERT}, which a driver learned. */
  static final String WRITE = "876a9372";

  static final String INSERT = "INSERT INTO note SELECT p.score" + Format1Files.JOINS;

  private Format2Files() {}

  static String overPairs(String aggregate) {
    return "WITH c AS (SELECT a.id AS x, b.id AS y FROM item a JOIN item b ON b.shelf = a.shelf) SELECT "
        + aggregate
        + " FROM c JOIN pair p ON p.first = c.x AND p.second = c.y WHERE p.score < 100"
        + " AND EXISTS (SELECT FROM c d WHERE d.x = 1 AND d.y = 1)";
  }

  static void install(FolderStore store) throws IOException {
    Path folder = Files.createDirectories(store.root().resolve("plans-2"));
    for (Path file : Format1Files.files(Format1Files.resource("format2/files"))) {
      Files.copy(file, folder.resolve(file.getFileName()));
    }
  }

  static StoredStatement find(List<StoredStatement> all, String tag) {
    return all.stream()
        .filter(stored -> stored.id().digest().startsWith(tag))
        .findFirst()
        .orElseThrow();
  }
}
