package io.dpsub.cli.keep;

import io.dpsub.cli.console.TextTable;
import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** How a command prints the SQL to keep. */
public final class KeepOptions {
  @Option(
      names = "--psql",
      description = "Write the parameters' values into the SQL to keep. Default: JDBC's markers.")
  private boolean psql;

  public boolean withValues() {
    return psql;
  }

  /** The heading is a comment, so that it can be pasted along. A tab may be part of a literal. */
  public static void print(String heading, String script, PrintWriter out) {
    if (!script.isEmpty()) {
      out.println();
      out.println("-- " + TextTable.printable(heading));
      String shown = script.replaceAll("[\\p{Cc}&&[^\\n\\t]]", " ");
      if (!shown.equals(script)) {
        out.println("-- Control characters are shown as spaces. --json has the exact text.");
      }
      shown.lines().forEach(out::println);
    }
  }
}
