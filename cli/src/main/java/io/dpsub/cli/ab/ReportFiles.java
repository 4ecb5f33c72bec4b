package io.dpsub.cli.ab;

import io.dpsub.cli.console.Output;
import io.dpsub.cli.report.CsvReport;
import io.dpsub.cli.report.HtmlReport;
import io.dpsub.cli.report.Report;
import io.dpsub.workbench.InputRefused;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that save a report, and the saving. */
public final class ReportFiles {
  @Option(names = "--html", paramLabel = "FILE", description = "Write the report as one web page.")
  private @Nullable Path html;

  @Option(names = "--csv", paramLabel = "FILE", description = "Write a row for each query.")
  private @Nullable Path csv;

  @Option(
      names = "--show-literals",
      description = "Keep literals, comments and error texts in those files; they are masked.")
  private boolean showLiterals;

  /** Refuses now what would fail, or destroy a query file, after minutes of measuring. */
  public void check() {
    for (Path file : Stream.of(html, csv).filter(Objects::nonNull).toList()) {
      checkPage(file);
    }
    if (html != null && html.equals(csv)) {
      throw new InputRefused("--html and --csv name the same file");
    }
  }

  /** Checks a file for a report that is no SQL. */
  public static void checkPage(Path file) {
    checkWritable(file);
    if (file.toString().matches("(?i).*\\.(sql|jsonl)")) {
      throw new InputRefused(file + ": a query file is not overwritten with a report");
    }
  }

  public static void checkWritable(Path file) {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || !Files.isDirectory(folder)) {
      throw new InputRefused(file + ": its folder does not exist");
    }
    if (Files.isDirectory(file) || !Files.isWritable(Files.exists(file) ? file : folder)) {
      throw new InputRefused(file + ": cannot be written");
    }
  }

  public void write(Report report, Output output) throws IOException {
    Report shared = showLiterals ? report : report.masked();
    if (html != null) {
      try (Writer out = Files.newBufferedWriter(html)) {
        HtmlReport.write(shared, out);
      }
      output.note("Wrote " + html);
    }
    if (csv != null) {
      try (Writer out = Files.newBufferedWriter(csv)) {
        CsvReport.write(shared, out);
      }
      output.note("Wrote " + csv);
    }
  }
}
