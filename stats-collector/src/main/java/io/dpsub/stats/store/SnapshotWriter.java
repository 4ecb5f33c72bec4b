package io.dpsub.stats.store;

import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import io.dpsub.stats.read.Login;
import io.dpsub.stats.read.RoutineName;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes a {@link Snapshot} one table at a time, so that no catalog has to fit in memory. */
public final class SnapshotWriter implements Closeable {
  private final ZipOutputStream zip;
  private final DatabaseIdentity identity;
  private final Set<RelationName> added = new HashSet<>();

  public SnapshotWriter(
      OutputStream out, DatabaseIdentity identity, Login login, Map<RoutineName, Routine> routines)
      throws IOException {
    this.identity = identity;
    zip = new ZipOutputStream(out);
    zip.setLevel(Deflater.BEST_SPEED);
    add(
        Snapshot.MANIFEST,
        new Snapshot.Manifest(Snapshot.FORMAT, Instant.now().toString(), identity, login));
    add(Snapshot.ROUTINES, RoutineGroup.of(routines));
    for (Map.Entry<RoutineName, Routine> routine : routines.entrySet()) {
      if (!RoutineGroup.takes(routine.getKey(), routine.getValue())) {
        add(Snapshot.entryName(routine.getKey()), routine.getValue());
      }
    }
  }

  public void add(Table table) throws IOException {
    RelationName name = new RelationName(table.schema(), table.name());
    added.add(name);
    add(Snapshot.entryName(name), table);
  }

  /**
   * Finishes with the relations that exist but were not added. Each is kept from the previous
   * snapshot, or else only listed, so that its name is not taken for a table of another schema.
   */
  public void addRest(List<RelationName> existing, Path stateDir) throws IOException {
    try (Snapshot previous = orNull(() -> Snapshot.open(stateDir, identity))) {
      for (RelationName name : existing) {
        if (!added.contains(name)) {
          Table kept = previous == null ? null : orNull(() -> previous.table(name).orElse(null));
          if (kept == null) {
            zip.putNextEntry(new ZipEntry(Snapshot.entryName(name)));
          } else {
            add(kept);
          }
        }
      }
    }
  }

  @FunctionalInterface
  private interface OldContent<T> {
    @Nullable T read() throws IOException;
  }

  /** What is damaged in the previous snapshot is simply not kept. */
  private static <T> @Nullable T orNull(OldContent<T> content) {
    try {
      return content.read();
    } catch (IOException damaged) {
      return null;
    }
  }

  private void add(String entryName, Object value) throws IOException {
    zip.putNextEntry(new ZipEntry(entryName));
    zip.write(Snapshot.GSON.toJson(value).getBytes(StandardCharsets.UTF_8));
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
