package io.dpsub.advisor.store;

import com.google.gson.JsonObject;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.store.StateDirectory;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The plan files of one server, database and user. Each format has a folder of its own. Reading
 * takes no lock.
 *
 * @param root the folder of that server, database and user
 */
public record FolderStore(Path root) implements PlanStore {
  public static FolderStore of(Path stateDir, DatabaseIdentity identity) {
    return new FolderStore(StateDirectory.folder(stateDir, identity));
  }

  /** Where it writes. */
  public Path folder() {
    return current().path();
  }

  @Override
  public String place() {
    return folder().toString();
  }

  @Override
  public Optional<StoredStatement> read(StatementId id) {
    return read(id.toString());
  }

  @Override
  public List<StoredStatement> list() {
    return names().stream().flatMap(name -> read(name).stream()).toList();
  }

  /** Whether there is no plan file of any format. It opens none. */
  public boolean isEmpty() {
    return folders().stream().allMatch(folder -> folder.names().isEmpty());
  }

  @Override
  public List<String> damage(String idStart) {
    List<String> lines = new ArrayList<>();
    for (Path file : unreadable()) {
      if (String.valueOf(file.getFileName()).startsWith(idStart)) {
        lines.add(file + ": damaged, or of a newer version");
      }
    }
    for (String name : names()) {
      int damaged =
          name.startsWith(idStart)
              ? newest(folders(), name, PlanFormat::damagedEntries).orElse(0)
              : 0;
      if (damaged > 0) {
        lines.add("damaged entries in the file of " + name + ": " + damaged);
      }
    }
    return lines;
  }

  /** The files that are damaged, or of a newer format. */
  public List<Path> unreadable() {
    return folders().stream()
        .flatMap(
            folder ->
                folder.names().stream()
                    .sorted()
                    .filter(name -> folder.read(name, PlanFormat::read).isEmpty())
                    .map(name -> folder.file(name).toPath()))
        .toList();
  }

  @Override
  public Optional<StoredStatement> update(StatementId id, Change change) throws IOException {
    String name = id.toString();
    return StoreLock.holding(
        folder(),
        () -> {
          if (current().isNewer(name)) {
            throw new IOException(
                current().file(name) + " was written by a newer version of dpsub");
          }
          StoredStatement after = change.apply(read(name).orElse(null));
          if (after != null) {
            write(name, PlanFile.of(after));
          } else if (older(name).isPresent()) {
            write(name, PlanFile.forgetting(id));
          } else {
            Files.deleteIfExists(current().file(name).toPath());
          }
          return Optional.ofNullable(after);
        });
  }

  @Override
  public void checkWritable() throws IOException {
    StoreLock.holding(folder(), () -> true);
  }

  /** By the text of its id. */
  public Optional<StoredStatement> read(String name) {
    return newest(folders(), name, PlanFormat::read).flatMap(PlanFile::visible);
  }

  SortedSet<String> names() {
    SortedSet<String> names = new TreeSet<>();
    folders().forEach(folder -> names.addAll(folder.names()));
    return names;
  }

  /** The newest format first. */
  List<PlanFolder> folders() {
    return List.of(
        current(),
        new PlanFolder(root.resolve("plans-2"), PlanFormat.PREVIOUS),
        new PlanFolder(root.resolve("plans"), Format1.NUMBER));
  }

  private PlanFolder current() {
    return new PlanFolder(root.resolve("plans-3"), PlanFormat.NUMBER);
  }

  private Optional<PlanFile> older(String name) {
    List<PlanFolder> all = folders();
    return newest(all.subList(1, all.size()), name, PlanFormat::read);
  }

  private static <T> Optional<T> newest(
      List<PlanFolder> folders, String name, Function<JsonObject, T> reader) {
    return folders.stream().flatMap(folder -> folder.read(name, reader).stream()).findFirst();
  }

  private void write(String name, PlanFile content) throws IOException {
    if (current().read(name, PlanFormat::read).equals(Optional.of(content))) {
      return;
    }
    String text =
        PlanFormat.writeWithinLimit(content)
            .orElseThrow(() -> new IOException("the plans of " + name + " are too large to store"));
    StateDirectory.write(current().file(name).toPath(), text);
    trim(name);
  }

  private void trim(String written) throws IOException {
    PlanFolder folder = current();
    List<String> names = folder.names();
    int count = names.size();
    long bytes = names.stream().map(folder::file).mapToLong(File::length).sum();
    if (count <= MOST_STATEMENTS && bytes <= MOST_BYTES) {
      return;
    }
    // Read once: another process may touch a file while they are being sorted.
    Map<String, Long> used =
        names.stream().collect(Collectors.toMap(n -> n, n -> folder.file(n).lastModified()));
    for (String name : names.stream().sorted(Comparator.comparing(used::get)).toList()) {
      if (count <= MOST_STATEMENTS && bytes <= MOST_BYTES) {
        return;
      }
      if (!name.equals(written) && !mustStay(name)) {
        count--;
        bytes -= folder.file(name).length();
        Files.deleteIfExists(folder.file(name).toPath());
      }
    }
  }

  private boolean mustStay(String name) {
    return current()
        .read(name, PlanFormat::read)
        .map(
            file ->
                file.statement().hasDecisions() || older(name).filter(file::overrules).isPresent())
        .orElseGet(() -> !current().file(name).isFile() || current().isNewer(name));
  }
}
