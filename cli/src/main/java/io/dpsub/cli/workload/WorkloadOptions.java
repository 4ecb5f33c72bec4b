package io.dpsub.cli.workload;

import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of every subcommand that takes queries. */
public final class WorkloadOptions {
  @Parameters(
      paramLabel = "FILE",
      description = ".sql files, folders of them, or a .jsonl file that dpsub.capture wrote.")
  private List<Path> paths = new ArrayList<>();

  @Option(
      names = "--param",
      paramLabel = "VALUE",
      description =
          "The value of the next ? or $n, in queries that have no '-- parameters:' line. Repeat it"
              + " for each.")
  private List<String> values = new ArrayList<>();

  public boolean hasFiles() {
    return !paths.isEmpty();
  }

  /** Whether this file is one of the queries', or lies in one of their folders. */
  public boolean covers(Path file) {
    return paths.stream()
        .anyMatch(
            path ->
                file.toAbsolutePath().normalize().startsWith(path.toAbsolutePath().normalize()));
  }

  public List<String> values() {
    return values;
  }

  /** The queries as the files give them, before {@link ReadOnlyGuard#admit}. */
  public List<WorkloadQuery> read() throws IOException {
    if (paths.isEmpty()) {
      throw new InputRefused("name at least one .sql file or folder");
    }
    return QueryFiles.read(paths, values);
  }

  /** The queries, known to be harmless and ready to bind. */
  public List<WorkloadQuery> admit(Server server, Output output) throws IOException, SQLException {
    return ReadOnlyGuard.admit(read(), server, output);
  }
}
