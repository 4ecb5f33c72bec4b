package io.dpsub.advisor.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The plan files as a driver uses them. With nothing new a refresh costs three {@code stat} calls,
 * since files are replaced by renaming.
 */
public final class WatchedFolder implements WatchedStore {
  /** A folder's time is coarse, so a second change this soon after the first may not move it. */
  private static final long CLOCK_GRAIN_MILLIS = 2000;

  private final FolderStore store;
  private Map<String, Object> versions = Map.of();
  private List<Long> folderTimes = List.of();

  public WatchedFolder(FolderStore store) {
    this.store = store;
  }

  @Override
  public String place() {
    return store.place();
  }

  @Override
  public boolean isEmpty() {
    return store.isEmpty();
  }

  @Override
  public Optional<StoredStatement> read(String name) {
    return store.read(name);
  }

  @Override
  public Optional<StoredStatement> update(StatementId id, PlanStore.Change change)
      throws IOException {
    return store.update(id, change);
  }

  @Override
  public synchronized Set<String> refresh() {
    List<PlanFolder> folders = store.folders();
    List<Long> times =
        folders.stream().map(folder -> folder.path().toFile().lastModified()).toList();
    if (times.equals(folderTimes)) {
      return Set.of();
    }
    boolean settled = System.currentTimeMillis() - Collections.max(times) > CLOCK_GRAIN_MILLIS;
    folderTimes = settled ? times : List.of();
    Map<String, Object> before = versions;
    Map<String, Object> now = new HashMap<>();
    for (String name : store.names()) {
      now.put(name, folders.stream().map(folder -> version(folder.file(name).toPath())).toList());
    }
    versions = now;
    return Stream.concat(before.keySet().stream(), now.keySet().stream())
        .filter(name -> !Objects.equals(before.get(name), now.get(name)))
        .collect(Collectors.toUnmodifiableSet());
  }

  private static Object version(Path path) {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return Arrays.asList(file.fileKey(), file.size(), file.lastModifiedTime());
    } catch (IOException absent) {
      return List.of();
    }
  }
}
