package io.dpsub.cli;

import io.dpsub.cli.ab.AbCommand;
import io.dpsub.cli.advise.AdviseCommand;
import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Messages;
import io.dpsub.cli.demo.DemoCommand;
import io.dpsub.cli.explain.ExplainCommand;
import io.dpsub.cli.plans.PlansCommand;
import io.dpsub.cli.projections.ProjectionsCommand;
import io.dpsub.cli.stats.StatsCommand;
import io.dpsub.cli.stats.WarmCommand;
import io.dpsub.cli.tune.TuneCommand;
import io.dpsub.workbench.InputRefused;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.logging.LogManager;
import picocli.AutoComplete.GenerateCompletion;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code dpsub} command. */
@Command(
    name = "dpsub",
    description = "Measures, explains and tunes the join orders that the dpsub driver chooses.",
    mixinStandardHelpOptions = true,
    versionProvider = Dpsub.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    footerHeading = "%nExamples:%n")
public final class Dpsub {
  private static final String[] EXAMPLES = {
    "  dpsub demo",
    "  dpsub ab --url jdbc:postgresql://localhost/shop --html report.html queries/",
    "  dpsub ab --help",
    "  source <(dpsub completion)"
  };

  private Dpsub() {}

  private static List<Class<?>> subcommands() {
    return List.of(
        DemoCommand.class,
        AbCommand.class,
        ExplainCommand.class,
        TuneCommand.class,
        AdviseCommand.class,
        PlansCommand.class,
        ProjectionsCommand.class,
        WarmCommand.class,
        StatsCommand.class);
  }

  public static void main(String[] args) {
    // pgjdbc logs a URL that it cannot parse, password and all.
    LogManager.getLogManager().reset();
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "off");
    PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
    System.exit(run(out, err, args));
  }

  /** Runs one command line and returns its {@link ExitCode}. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    CommandLine dpsub = new CommandLine(new Dpsub());
    subcommands().forEach(dpsub::addSubcommand);
    dpsub.addSubcommand("completion", completion());
    dpsub.getCommandSpec().usageMessage().footer(EXAMPLES);
    dpsub
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, Durations::parse)
        .setParameterExceptionHandler((e, given) -> refuse(e, err))
        .setExecutionExceptionHandler((e, command, parsed) -> fail(e, err));
    try {
      return dpsub.execute(args.length == 0 ? new String[] {"--help"} : args);
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static CommandLine completion() {
    CommandLine completion = new CommandLine(new GenerateCompletion());
    completion
        .getCommandSpec()
        .name("completion")
        .usageMessage()
        .description("Prints a completion script for bash and zsh.")
        .footer("  source <(dpsub completion)");
    return completion;
  }

  private static int refuse(ParameterException e, PrintWriter err) {
    String advice = "see '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'";
    if (e instanceof UnmatchedArgumentException unmatched
        && !unmatched.getSuggestions().isEmpty()) {
      advice = "did you mean " + unmatched.getSuggestions().get(0) + "?";
    }
    err.println("dpsub: " + Messages.of(e) + " (" + advice + ")");
    return ExitCode.BAD_INPUT;
  }

  private static int fail(Exception e, PrintWriter err) {
    err.println("dpsub: " + Messages.of(e));
    return e instanceof CommandException known
        ? known.exitCode()
        : e instanceof InputRefused ? ExitCode.BAD_INPUT : ExitCode.FAILED;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Dpsub.class.getPackage().getImplementationVersion();
      return new String[] {"dpsub " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
