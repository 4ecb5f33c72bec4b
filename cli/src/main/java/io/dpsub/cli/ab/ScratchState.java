package io.dpsub.cli.ab;

import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.cli.console.Server;
import io.dpsub.stats.store.StateDirectory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/**
 * A private copy of one database's state. A measurement sees what {@code warm} and {@code tune}
 * stored, and what it learns itself does not change the plans of a running application.
 */
public final class ScratchState implements Closeable {
  private final Path directory = Files.createTempDirectory("dpsub-state-");

  public ScratchState() throws IOException {}

  /** The server with this as its state directory, which starts empty. */
  public Server empty(Server server) {
    return server.with("dpsub.stateDir", directory.toString()).with("dpsub.store", "files");
  }

  Server copyOf(Server server) throws IOException {
    Path stored = StateDirectory.folder(server.stateDir(), server.identity());
    if (Files.isDirectory(stored)) {
      PathUtils.copyDirectory(stored, StateDirectory.folder(directory, server.identity()));
    }
    if (server.options().planTable() != null) {
      FolderStore copy = FolderStore.of(directory, server.identity());
      for (StoredStatement local : copy.list()) {
        copy.update(local.id(), old -> null);
      }
      for (StoredStatement shared : server.store().list()) {
        copy.update(shared.id(), old -> shared);
      }
    }
    return empty(server);
  }

  @Override
  public void close() throws IOException {
    PathUtils.deleteDirectory(directory);
  }
}
