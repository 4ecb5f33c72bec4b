package io.dpsub.cli.advise;

import io.dpsub.cli.ab.ReportFiles;
import io.dpsub.cli.advise.report.AdviceReport;
import io.dpsub.cli.advise.report.AdviceWriter;
import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import io.dpsub.cli.workload.WorkloadOptions;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code dpsub advise}. */
@Command(
    name = "advise",
    description = {
      "Says what costs most and what to do about it: indexes, projections, statistics and changes of SQL.",
      "Each is measured on temporary copies. Nothing is changed, and no write is executed.",
      "Without files it takes the costliest statements of pg_stat_statements."
    },
    footer = {
      "  dpsub advise --url jdbc:postgresql://localhost/shop --script indexes.sql workload.jsonl",
      "  dpsub advise --url jdbc:postgresql://localhost/shop --budget 2m --html advice.html"
    })
public final class AdviseCommand implements Callable<Integer> {
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,6}(?:\\.\\d+)?) ?([MGT])i?B?");

  @Mixin private ServerOptions serverOptions;
  @Mixin private WorkloadOptions files;

  @Option(names = "--budget", paramLabel = "TIME", description = "Limit for it all. Default: 10m.")
  private Duration budget = Duration.ofMinutes(10);

  @Option(
      names = "--max-copy",
      paramLabel = "SIZE",
      description = "Room on the server for copies and their indexes. Default: 1GB.")
  private @Nullable String maxCopy;

  @Option(
      names = "--max-indexes",
      paramLabel = "N",
      description = "The most indexes to advise. Default: 10.")
  private int mostIndexes = AdviseRun.USUAL_INDEXES;

  @Option(names = "--script", paramLabel = "FILE", description = "Write the SQL to run, for psql.")
  private @Nullable Path script;

  @Option(names = "--html", paramLabel = "FILE", description = "Write the advice as one web page.")
  private @Nullable Path html;

  @Option(
      names = "--show-literals",
      description = "Keep literals, comments and error texts in the page; they are masked.")
  private boolean showLiterals;

  @Mixin private Output output;

  @Override
  public Integer call() throws SQLException, IOException {
    long copyBytes = maxCopy == null ? AdviseRun.USUAL_COPY_BYTES : bytes(maxCopy);
    check();
    Server server = serverOptions.server();
    Allowance allowance = Allowance.of(budget);
    List<WorkloadQuery> workload = files.hasFiles() ? files.read() : List.of();
    try (Interruption interruption = new Interruption()) {
      AdviceReport report =
          new AdviseRun(server, budget, allowance, copyBytes, mostIndexes, output, interruption)
              .advise(workload);
      if (output.json()) {
        output.printJson(report);
      } else {
        AdviceWriter.print(report, output.out());
      }
      save(report);
      output.out().flush();
      // In a recorded workload, some statements always fail away from their application.
      boolean failed =
          report.statements() == 0
              || (files.hasFiles()
                  && workload.stream().noneMatch(WorkloadQuery::captured)
                  && report.advice().stream()
                      .anyMatch(each -> each.kind() == Recommendation.Kind.FAILED));
      return interruption.requested()
          ? ExitCode.INTERRUPTED
          : failed || report.stopped() != null ? ExitCode.FAILED : ExitCode.OK;
    }
  }

  private void check() {
    if (mostIndexes < 0) {
      throw new InputRefused("--max-indexes cannot be negative");
    }
    if (html != null) {
      ReportFiles.checkPage(html);
    }
    if (script != null) {
      ReportFiles.checkWritable(script);
      boolean same =
          html != null
              && script.toAbsolutePath().normalize().equals(html.toAbsolutePath().normalize());
      if (same || files.covers(script)) {
        throw new InputRefused(
            script
                + (same
                    ? ": --html and --script name the same file"
                    : ": the script is not written among the queries"));
      }
    }
  }

  private void save(AdviceReport report) throws IOException {
    if (script != null) {
      try (Writer out = Files.newBufferedWriter(script)) {
        AdviceWriter.script(report, out);
      }
      output.note("Wrote " + script);
    }
    if (html != null) {
      try (Writer out = Files.newBufferedWriter(html)) {
        AdviceWriter.page(report, showLiterals, out);
      }
      output.note("Wrote " + html);
    }
  }

  private static long bytes(String size) {
    Matcher typed = SIZE.matcher(size.strip());
    long bytes =
        !typed.matches()
            ? 0
            : (long)
                Math.scalb(
                    Double.parseDouble(typed.group(1)),
                    20 + 10 * "MGT".indexOf(typed.group(2).toUpperCase(Locale.ROOT)));
    if (bytes < 1 << 20) {
      throw new InputRefused("--max-copy takes a size from 1MB up, such as 500MB or 2GB");
    }
    return bytes;
  }
}
