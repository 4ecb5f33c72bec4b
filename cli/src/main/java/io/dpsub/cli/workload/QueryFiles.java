package io.dpsub.cli.workload;

import io.dpsub.cli.console.Messages;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.workload.Markers;
import io.dpsub.workbench.workload.PsqlScript;
import io.dpsub.workbench.workload.Values;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads queries from files and folders. Text values have no type yet: {@link ReadOnlyGuard#admit}
 * gives them one.
 */
public final class QueryFiles {

  private static final int MAX_QUERIES = 10_000;

  private QueryFiles() {}

  /**
   * The queries in the order given, a folder's by file name, each under a name of its own.
   *
   * @param values for the queries that have markers and no values of their own
   */
  public static List<WorkloadQuery> read(List<Path> paths, List<String> values) throws IOException {
    List<WorkloadQuery> queries = new ArrayList<>();
    for (Path path : paths) {
      for (Path file : Files.isDirectory(path) ? sqlFilesIn(path) : List.of(path)) {
        Path name = file.equals(path) ? file.getFileName() : path.relativize(file);
        queries.addAll(readFile(file, FilenameUtils.removeExtension(name.toString()), values));
        if (queries.size() > MAX_QUERIES) {
          throw new InputRefused(path + ": over the limit of " + MAX_QUERIES + " queries");
        }
      }
    }
    if (queries.isEmpty()) {
      throw new InputRefused(
          "no query in " + paths.stream().map(Path::toString).collect(Collectors.joining(", ")));
    }
    return distinctlyNamed(queries);
  }

  /** The queries of one text, read as a {@code .sql} file is. */
  public static List<WorkloadQuery> parse(String name, String text, List<String> values) {
    return parse(name, name, text, values);
  }

  private static List<WorkloadQuery> parse(
      String file, String stem, String text, List<String> values) {
    List<PsqlScript.Piece> pieces = PsqlScript.split(file, text);
    List<WorkloadQuery> queries = new ArrayList<>();
    for (int i = 0; i < pieces.size(); i++) {
      PsqlScript.Piece piece = pieces.get(i);
      String name = piece.name().isEmpty() ? numbered(stem, "#", i, pieces.size()) : piece.name();
      List<List<@Nullable Object>> lists = piece.valueLists();
      Markers markers = new Markers(piece.sql(), !lists.isEmpty());
      if (lists.isEmpty()) {
        lists = List.of(Values.untyped(markers.count == 0 ? List.of() : values));
      }
      for (int run = 0; run < lists.size() && queries.size() <= MAX_QUERIES; run++) {
        String runName = numbered(name, "/", run, lists.size());
        queries.add(markers.bind(runName, file + ":" + piece.line(), lists.get(run)));
      }
    }
    return queries;
  }

  private static List<WorkloadQuery> readFile(Path file, String stem, List<String> values)
      throws IOException {
    if (!Files.exists(file)) {
      throw new InputRefused(file + ": no such file or folder");
    }
    if (hasExtension(file, "jsonl")) {
      return captured(file, stem);
    }
    if (Files.size(file) > PsqlScript.MOST_BYTES) {
      throw new InputRefused(file + ": over the limit of 16 MB for a file");
    }
    try {
      return parse(file.toString(), stem, Files.readString(file), values);
    } catch (CharacterCodingException e) {
      throw new InputRefused(file + ": not UTF-8 text; save it as UTF-8");
    }
  }

  private static List<WorkloadQuery> captured(Path file, String stem) throws IOException {
    try {
      return WorkloadQuery.ofCapture(file, stem);
    } catch (IOException e) {
      throw new InputRefused(Messages.of(e));
    }
  }

  /** Hidden files are left out: editors and macOS leave copies of that kind. */
  private static List<Path> sqlFilesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(file -> hasExtension(file, "sql") && !Files.isDirectory(file))
          .filter(file -> !("/" + folder.relativize(file)).contains("/."))
          .sorted()
          .toList();
    }
  }

  private static boolean hasExtension(Path file, String extension) {
    return FilenameUtils.getExtension(file.toString()).equalsIgnoreCase(extension);
  }

  private static String numbered(String name, String mark, int index, int count) {
    return count == 1 ? name : name + mark + (index + 1);
  }

  private static List<WorkloadQuery> distinctlyNamed(List<WorkloadQuery> queries) {
    Map<String, Integer> uses = new HashMap<>();
    List<WorkloadQuery> named = new ArrayList<>();
    for (WorkloadQuery query : queries) {
      int use = uses.merge(query.name(), 1, Integer::sum);
      named.add(use == 1 ? query : query.named(query.name() + " (" + use + ")"));
    }
    return named;
  }

  /** The queries that can share a connection. */
  public static Collection<List<WorkloadQuery>> bySearchPath(List<WorkloadQuery> queries) {
    return queries.stream()
        .collect(
            Collectors.groupingBy(
                query -> Optional.ofNullable(query.searchPath()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values();
  }
}
