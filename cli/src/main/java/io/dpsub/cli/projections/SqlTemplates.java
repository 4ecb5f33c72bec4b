package io.dpsub.cli.projections;

import com.samskivert.mustache.Mustache;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.IOUtils;

/** The SQL files beside these classes, which include each other. */
final class SqlTemplates {
  private SqlTemplates() {}

  static String fill(String name, Map<String, ?> fields) {
    return Mustache.compiler()
        .escapeHTML(false)
        .withLoader(part -> new StringReader(read(part)))
        .compile(read(name))
        .execute(fields);
  }

  private static String read(String name) {
    try {
      return IOUtils.toString(
          Objects.requireNonNull(SqlTemplates.class.getResource(name + ".sql")),
          StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
