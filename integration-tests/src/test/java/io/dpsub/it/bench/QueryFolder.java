package io.dpsub.it.bench;

import io.dpsub.sql.text.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A benchmark's queries. */
final class QueryFolder {
  private QueryFolder() {}

  /** The first statement of each SQL file, by the file's name. */
  static Map<String, String> read(Path folder) throws IOException {
    Map<String, String> queries = new TreeMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".sql")).toList()) {
        queries.put(
            file.getFileName().toString(), Script.statements(Files.readString(file)).get(0));
      }
    }
    return queries;
  }
}
