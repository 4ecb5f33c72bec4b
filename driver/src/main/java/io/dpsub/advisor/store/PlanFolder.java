package io.dpsub.advisor.store;

import com.google.gson.JsonObject;
import com.google.gson.stream.JsonReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder of one format, with a file for each statement. */
record PlanFolder(Path path, int format) {

  private static final String SUFFIX = ".json";
  private static final Logger LOG = LoggerFactory.getLogger(PlanFolder.class);

  /** The names of the statements that have a file, readable or not. */
  List<String> names() {
    String[] files = path.toFile().list((directory, name) -> name.endsWith(SUFFIX));
    return files == null
        ? List.of()
        : Stream.of(files).map(file -> file.substring(0, file.length() - SUFFIX.length())).toList();
  }

  File file(String name) {
    return path.resolve(name + SUFFIX).toFile();
  }

  /** A file that is missing, unreadable, damaged or of another format gives nothing. */
  <T> Optional<T> read(String name, Function<JsonObject, T> reader) {
    File file = file(name);
    long size = file.length();
    if (size == 0 || size > PlanFormat.LARGEST || !file.isFile()) {
      return Optional.empty();
    }
    try {
      return PlanJson.read(Files.readString(file.toPath()), format, name, reader);
    } catch (IOException e) {
      LOG.debug("Ignoring the plan file {}: {}", file, e.getClass().getName());
      return Optional.empty();
    }
  }

  /**
   * Whether a later version wrote the file. Nothing else about it is assumed, not even its size.
   */
  boolean isNewer(String name) {
    if (!file(name).isFile()) {
      return false;
    }
    try (JsonReader json = new JsonReader(Files.newBufferedReader(file(name).toPath()))) {
      json.beginObject();
      while (!json.nextName().equals("format")) {
        json.skipValue();
      }
      return json.nextDouble() > format;
    } catch (IOException | RuntimeException damaged) {
      return false;
    }
  }
}
