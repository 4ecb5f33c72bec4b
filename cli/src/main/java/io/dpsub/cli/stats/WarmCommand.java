package io.dpsub.cli.stats;

import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Messages;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.ProgressDisplay;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import io.dpsub.workbench.CatalogSession;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.Warming;
import io.dpsub.workbench.WorkloadSamples;
import io.dpsub.workbench.tables.TablePatterns;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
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

  @Option(
      names = {"-n", "--schema"},
      paramLabel = "PATTERN",
      description = "Only these schemas. * and ? are wildcards; case is ignored. Repeatable.")
  private List<String> schemas = new ArrayList<>();

  @Option(
      names = {"-t", "--table"},
      paramLabel = "PATTERN",
      description = "Only these tables, by name or by schema.name. Repeatable.")
  private List<String> tables = new ArrayList<>();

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
      WorkloadSamples.@Nullable Result samples) {}

  private record Stored(Path file, Warming warming) {}

  @Override
  public Integer call() throws IOException, SQLException {
    long start = System.nanoTime();
    Server server = serverOptions.server();
    List<WorkloadQuery> workload = sampling.workload();

    Result result;
    try (CatalogSession session = server.catalog()) {
      Stored stored = writeSnapshot(server, session);
      Warming warming = stored.warming();
      double millis = (System.nanoTime() - start) / 1e6;
      WorkloadSamples.Result samples =
          workload.isEmpty() ? null : sampling.take(workload, server, session.connection(), output);
      result =
          new Result(
              stored.file().toString(), warming.collected(), millis, warming.findings(), samples);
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

  private Stored writeSnapshot(Server server, CatalogSession session) throws SQLException {
    try (Interruption interruption = new Interruption()) {
      Warming warming =
          new Warming(
              session, new TablePatterns(schemas, tables), interruption, analyze, Messages::of);
      try (ProgressDisplay progress = output.progress("Tables", warming.tableCount())) {
        return warming
            .store(server.access(), progress)
            .map(file -> new Stored(file, warming))
            .orElseThrow(
                () ->
                    new CommandException(ExitCode.INTERRUPTED, "interrupted; nothing was stored"));
      }
    } catch (SQLException e) {
      throw new CommandException(ExitCode.FAILED, Messages.of(e));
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
