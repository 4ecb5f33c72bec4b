package io.dpsub.it.plans;

import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.StoredStatement;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Plan files that the last release with format 1 wrote, for queries over {@code schema.sql}. */
final class Format1Files {
  static final String JOINS =
      " FROM item a JOIN item b ON b.shelf = a.shelf JOIN pair p ON p.first = a.id AND p.second = b.id";

  /** {@code count(*)}, tuned. */
  static final String TUNED = "f7b0793f";

  /** {@code min(a.id)}, with its winner pinned. */
  static final String PINNED = "32a5868a";

  /** {@code max(a.id)}, with the native plan pinned. */
  static final String PINNED_NATIVE = "88188718";

  /** {@code min(b.id)}, with its winner rejected. */
  static final String REJECTED = "d9aa5d82";

  /** {@code max(b.id)}, tuned with an optional filter. */
  static final String OPTIONAL = "3e54f003";

  /** {@code p.score}, which a driver learned under {@code setMaxRows} and a search path. */
  static final String CAPPED = "6676f902";

  private Format1Files() {}

  static Path resource(String name) {
    try {
      return Path.of(Format1Files.class.getResource(name).toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  static void install(FolderStore store) throws IOException {
    Files.createDirectories(folder(store));
    for (Path file : files(resource("format1"))) {
      Files.copy(file, folder(store).resolve(file.getFileName()));
    }
  }

  static Path folder(FolderStore store) {
    return store.root().resolve("plans");
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  static StoredStatement read(FolderStore store, String tag) {
    return Format2Files.find(store.list(), tag);
  }
}
