package io.dpsub.advisor.store;

import com.google.gson.JsonObject;
import java.util.Optional;
import java.util.function.Function;

/**
 * One row of the table, which may hold anything.
 *
 * @param version changes with every write, by hand too
 * @param text empty if it is too large to be ours
 */
record PlanRow(String id, String version, int format, String text) {
  Optional<StoredStatement> statement() {
    return read(Format2::read).flatMap(PlanFile::visible);
  }

  <T> Optional<T> read(Function<JsonObject, T> reader) {
    return format == Format2.NUMBER ? PlanJson.read(text, format, id, reader) : Optional.empty();
  }
}
