package io.dpsub.cli.ab;

import io.dpsub.cli.console.Server;
import io.dpsub.workbench.plans.StoredPlans;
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
    Path stored = server.access().folder();
    if (Files.isDirectory(stored)) {
      PathUtils.copyDirectory(stored, empty(server).access().folder());
    }
    if (server.options().planTable() != null) {
      new StoredPlans(empty(server).store()).replaceBy(server.store());
    }
    return empty(server);
  }

  @Override
  public void close() throws IOException {
    PathUtils.deleteDirectory(directory);
  }
}
