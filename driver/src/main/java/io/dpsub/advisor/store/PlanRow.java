package io.dpsub.advisor.store;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of the table, which may hold anything. A statement has a row for each format, so that
 * drivers of an earlier version keep theirs.
 *
 * @param id the statement's, followed from format 3 on by {@code @} and the format
 * @param version changes with every write, by hand too
 * @param text empty if it is too large to be ours
 */
record PlanRow(String id, String version, int format, String text) {
  private static final String SUFFIX = "@" + PlanFormat.NUMBER;

  /** The id of the row that is written. */
  static String idOf(String statement) {
    return statement + SUFFIX;
  }

  /** The ids of the rows that a statement may have, the newest format first. */
  static List<String> idsOf(String statement) {
    return List.of(idOf(statement), statement);
  }

  static String statementOf(String id) {
    return id.endsWith(SUFFIX) ? id.substring(0, id.length() - SUFFIX.length()) : id;
  }

  /** What the newest of a statement's rows that can be read says. */
  static Optional<StoredStatement> statement(
      String name, Function<String, @Nullable PlanRow> byId) {
    return idsOf(name).stream()
        .flatMap(id -> Stream.ofNullable(byId.apply(id)))
        .flatMap(row -> row.read(PlanFormat::read).stream())
        .findFirst()
        .flatMap(PlanFile::visible);
  }

  <T> Optional<T> read(Function<JsonObject, T> reader) {
    int expected = id.endsWith(SUFFIX) ? PlanFormat.NUMBER : PlanFormat.PREVIOUS;
    return format == expected
        ? PlanJson.read(text, format, statementOf(id), reader)
        : Optional.empty();
  }
}
