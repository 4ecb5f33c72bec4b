package io.dpsub.jdbc.capture;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The workload file: a header, and then a line of JSON for each execution or count of runs. */
public final class Workload {
  /** Nothing is added to a file of this size. */
  static final int MAX_BYTES = 16 << 20;

  private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();
  private static final Header CURRENT = new Header("dpsub-workload", 2);

  private record Header(String format, int version) {}

  /** A count has only the statement's digest and the calls; version 1 has neither. */
  private record Entry(
      @Nullable String statement,
      @Nullable Long calls,
      @Nullable String sql,
      @Nullable Boolean prepared,
      @Nullable List<StoredValue> parameters,
      @Nullable String searchPath) {}

  private Workload() {}

  /**
   * Reads each different execution once, in the order of the file.
   *
   * @throws IOException with a message of one line, which holds no value from the file
   */
  public static List<CapturedQuery> read(Path file) throws IOException {
    if (Files.size(file) > 2L * MAX_BYTES) {
      throw new IOException(file + " is too large to be a captured workload");
    }
    String content = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    List<String> lines = content.lines().toList();
    version(file, lines.isEmpty() ? null : lines.get(0));
    Set<Entry> executions = new LinkedHashSet<>();
    Map<String, Long> calls = new HashMap<>();
    for (int i = 1; i < lines.size(); i++) {
      try {
        Entry entry = GSON.fromJson(lines.get(i), Entry.class);
        if (entry != null && entry.calls() != null && entry.calls() > 0) {
          calls.merge(Objects.requireNonNull(entry.statement()), entry.calls(), Long::sum);
        } else if (entry != null) {
          query(entry, 0);
          executions.add(entry);
        }
      } catch (RuntimeException e) {
        // The application may be writing the last line just now.
        if (i < lines.size() - 1 || content.endsWith("\n")) {
          throw new IOException("Line " + (i + 1) + " of " + file + " is not a captured query");
        }
      }
    }
    Map<String, Long> samples =
        executions.stream().collect(Collectors.groupingBy(Workload::digest, Collectors.counting()));
    return executions.stream()
        .map(
            entry ->
                query(
                    entry,
                    (double) calls.getOrDefault(digest(entry), 0L)
                        / samples.getOrDefault(digest(entry), 1L)))
        .toList();
  }

  private static String digest(Entry entry) {
    return Objects.requireNonNullElse(entry.statement(), "");
  }

  private static CapturedQuery query(Entry entry, double calls) {
    List<@Nullable Object> values = new ArrayList<>();
    try {
      for (StoredValue stored : Objects.requireNonNull(entry.parameters())) {
        values.add(stored.value());
      }
    } catch (SQLException e) {
      throw new IllegalArgumentException(e);
    }
    return new CapturedQuery(
        Objects.requireNonNull(entry.sql()),
        Boolean.TRUE.equals(entry.prepared()),
        values,
        entry.searchPath(),
        calls);
  }

  /**
   * Checks that a file is a workload. One of version 1 stays that and gets no counts, since older
   * drivers may share it.
   */
  static boolean takesCounts(Path file) throws IOException {
    try (BufferedReader reader = Files.newBufferedReader(file)) {
      return version(file, reader.readLine()) > 1;
    }
  }

  private static int version(Path file, @Nullable String line) throws IOException {
    Header header;
    try {
      header = GSON.fromJson(line, Header.class);
    } catch (JsonParseException e) {
      header = null;
    }
    if (header == null || !CURRENT.format().equals(header.format())) {
      throw new IOException(file + " is not a captured workload");
    }
    if (header.version() < 1 || header.version() > CURRENT.version()) {
      throw new IOException(
          file
              + " has format version "
              + header.version()
              + "; this dpsub reads up to version "
              + CURRENT.version());
    }
    return header.version();
  }

  static String header() {
    return GSON.toJson(CURRENT) + "\n";
  }

  /** Nothing if some value cannot be written down. */
  static Optional<String> line(String statement, CapturedQuery query) {
    List<StoredValue> values =
        query.parameters().stream().flatMap(value -> StoredValue.of(value).stream()).toList();
    return values.size() < query.parameters().size()
        ? Optional.empty()
        : Optional.of(
            GSON.toJson(
                    new Entry(
                        statement, null, query.sql(), query.prepared(), values, query.searchPath()))
                + "\n");
  }

  /** So many more runs of a statement. */
  static String count(String statement, long calls) {
    return GSON.toJson(new Entry(statement, calls, null, null, null, null)) + "\n";
  }
}
