package io.dpsub.cli.stats;

import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Interruption;
import io.dpsub.cli.console.Messages;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.ProgressDisplay;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import io.dpsub.cli.workload.WorkloadQuery;
import io.dpsub.stats.Routine;
import io.dpsub.stats.read.CatalogTransaction;
import io.dpsub.stats.read.ListedTable;
import io.dpsub.stats.read.Login;
import io.dpsub.stats.read.RoutineName;
import io.dpsub.stats.read.RoutineReader;
import io.dpsub.stats.store.Snapshot;
import io.dpsub.stats.store.SnapshotWriter;
import io.dpsub.stats.store.StateDirectory;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code dpsub warm}. */
@Command(
    name = "warm",
    description = "Collects statistics into a snapshot that the driver starts from.",
    footer = {
      "  dpsub warm --url jdbc:postgresql://localhost/shop",
      "  dpsub warm --url jdbc:postgresql://localhost/shop --schema sales --table 'order*' --analyze",
      "  dpsub warm --url jdbc:postgresql://localhost/shop --sample queries/"
    })
public final class WarmCommand implements Callable<Integer> {
  @Mixin private ServerOptions serverOptions;
  @Mixin private TableSelection selection;

  @Option(
      names = "--analyze",
      description = "Run ANALYZE on the tables whose statistics are missing or stale.")
  private boolean analyze;

  @Mixin private Sampling sampling;
  @Mixin private Output output;

  private record Result(
      String snapshot,
      int tables,
      double millis,
      Warming.Findings statistics,
      Sampling.@Nullable Result samples) {}

  @Override
  public Integer call() throws IOException, SQLException {
    long start = System.nanoTime();
    Server server = serverOptions.server();
    List<WorkloadQuery> workload = sampling.workload();
    Path file = Snapshot.file(server.stateDir(), server.identity());
    Result result;
    try (CatalogSession session = CatalogSession.open(server, null)) {
      Warming warming = writeSnapshot(server, session, file);
      double millis = (System.nanoTime() - start) / 1e6;
      Sampling.Result samples =
          workload.isEmpty() ? null : sampling.take(workload, server, session.connection(), output);
      result =
          new Result(file.toString(), warming.collected(), millis, warming.findings(), samples);
    }
    if (output.json()) {
      output.printJson(result);
    } else {
      print(result);
    }
    boolean unsampled = result.samples() != null && result.samples().tables() == 0;
    return unsampled || !result.statistics().notAnalyzed().isEmpty()
        ? ExitCode.FAILED
        : ExitCode.OK;
  }

  private Warming writeSnapshot(Server server, CatalogSession session, Path file)
      throws SQLException {
    List<ListedTable> all = session.read(transaction -> ListedTable.list(transaction, null));
    List<ListedTable> chosen = selection.of(all);
    Login login = session.read(CatalogTransaction::login);
    Map<RoutineName, Routine> routines = session.read(RoutineReader::readAll);
    try (Interruption interruption = new Interruption();
        ProgressDisplay progress = output.progress("Tables", chosen.size())) {
      Warming warming = new Warming(session, interruption, analyze);
      StateDirectory.write(
          file,
          out -> {
            try (var snapshot = new SnapshotWriter(out, server.identity(), login, routines)) {
              warming.collect(chosen, snapshot, progress);
              snapshot.addRest(all.stream().map(ListedTable::name).toList(), server.stateDir());
            } catch (SQLException e) {
              if (!interruption.requested()) {
                throw new CommandException(ExitCode.FAILED, Messages.of(e));
              }
            }
            if (interruption.requested()) {
              throw new CommandException(ExitCode.INTERRUPTED, "interrupted; nothing was stored");
            }
          });
      return warming;
    } catch (IOException e) {
      String cause = e instanceof FileAlreadyExistsException ? " is not a folder" : "";
      throw new CommandException(
          ExitCode.FAILED, "cannot write to the state directory: " + Messages.of(e) + cause);
    }
  }

  private void print(Result result) {
    Warming.Findings found = result.statistics();
    output
        .out()
        .printf(
            "Collected %s in %s into %s%n",
            Listing.tables(result.tables()), Durations.format(result.millis()), result.snapshot());
    Listing.print(output, "Analyzed", found.analyzed());
    Listing.print(output, "No statistics", found.missing());
    Listing.print(output, "Stale statistics", found.stale());
    Listing.print(
        output, "Statistics hidden by this role's rights or row security", found.hidden());
    Listing.print(output, "Not read, because locked for a change", found.locked());
    Listing.print(output, "ANALYZE failed", found.notAnalyzed());
    if (!analyze && !(found.missing().isEmpty() && found.stale().isEmpty())) {
      output.out().printf("%nAdd --analyze to renew the missing and stale statistics.%n");
    }
    if (result.samples() != null) {
      Sampling.print(result.samples(), output);
    }
  }
}
