package io.dpsub.cli.console;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.io.PrintWriter;
import java.time.Instant;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Where a subcommand writes: results to standard output, everything else to standard error. */
public final class Output {
  private static final Gson GSON =
      new GsonBuilder()
          .setPrettyPrinting()
          .disableHtmlEscaping()
          .serializeNulls()
          .registerTypeAdapter(
              Instant.class,
              (JsonSerializer<Instant>) (at, type, context) -> new JsonPrimitive(at.toString()))
          .create();

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--json", description = "Print the result as JSON.")
  private boolean json;

  public boolean json() {
    return json;
  }

  public PrintWriter out() {
    return command.commandLine().getOut();
  }

  /** Prints records, lists and maps as one JSON document. */
  public void printJson(Object result) {
    GSON.toJson(result, out());
    out().println();
  }

  /** A remark that is not part of the result. */
  public void note(String line) {
    command.commandLine().getErr().println(line);
  }

  /** A bar that shows on a terminal only. */
  public ProgressDisplay progress(String task, long total) {
    return new ProgressDisplay(task, total, out(), command.commandLine().getErr());
  }
}
