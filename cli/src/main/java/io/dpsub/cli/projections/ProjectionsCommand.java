package io.dpsub.cli.projections;

import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Messages;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import io.dpsub.cli.console.TextTable;
import io.dpsub.cli.projections.Projections.Listed;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.projection.ProjectionQuery;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code dpsub projections}. */
@Command(
    name = "projections",
    description =
        "Creates, lists, maintains and drops summaries that are always exact, and that the driver uses by itself.",
    footer = {
      "  dpsub projections --url URL create daily 'SELECT day, sum(total) FROM sale GROUP BY day'",
      "  dpsub projections --url URL list",
      "  dpsub projections --url URL maintain",
      "  dpsub projections --url URL drop daily"
    })
public final class ProjectionsCommand implements Callable<Integer> {
  /** Two underscores set its name apart from those of its tables and functions. */
  private static final Pattern NAME = Pattern.compile("(?=.{1,40}$)[a-z][a-z0-9]*(_[a-z0-9]+)*");

  private enum Action {
    CREATE,
    LIST,
    MAINTAIN,
    DROP
  }

  @Mixin private ServerOptions serverOptions;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "create, list (the default), maintain or drop.")
  private Action action = Action.LIST;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "NAME",
      description = "The projection. Default for list and maintain: all.")
  private String name = "";

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "QUERY",
      description = "To create: SELECT keys, counts and sums FROM one table GROUP BY the keys.")
  private String query = "";

  @Option(names = "--print", description = "To create: only print the SQL, for a migration tool.")
  private boolean print;

  @Mixin private Output output;

  @Override
  public Integer call() throws SQLException, InterruptedException {
    checkArguments();
    Server server = serverOptions.server();
    try (Connection connection = server.connect();
        Interruption interruption = new Interruption()) {
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      Projections projections = new Projections(server, connection, interruption, output);
      if (print) {
        output.out().print(InstallScript.of(name, ProjectionQuery.of(connection, query)));
        return ExitCode.OK;
      }
      boolean failed = false;
      switch (action) {
        case CREATE -> projections.create(name, ProjectionQuery.of(connection, query));
        case DROP -> {
          projections.drop(chosen(projections).get(0).name());
          name = "";
        }
        case MAINTAIN -> failed = !maintain(connection, projections);
        case LIST -> {}
      }
      List<Listed> listed = chosen(projections);
      show(listed);
      return action == Action.MAINTAIN
              && (failed || listed.stream().anyMatch(each -> !each.fresh() && each.covered() == 0))
          ? ExitCode.FAILED
          : ExitCode.OK;
    }
  }

  private void checkArguments() {
    name = name.toLowerCase(Locale.ROOT);
    if ((!name.isEmpty() || action == Action.CREATE || action == Action.DROP)
        && !NAME.matcher(name).matches()) {
      throw new InputRefused(
          "give the projection's name: up to 40 letters, digits and single underscores");
    } else if (action == Action.CREATE ? query.isBlank() : print || !query.isEmpty()) {
      throw new InputRefused("create needs a query, and nothing else takes one or --print");
    }
  }

  private List<Listed> chosen(Projections projections) throws SQLException {
    return name.isEmpty()
        ? projections.list()
        : List.of(
            projections
                .find(name)
                .orElseThrow(() -> new InputRefused("there is no projection " + name)));
  }

  /** False if one has failed, which holds up no other. */
  private boolean maintain(Connection connection, Projections projections)
      throws SQLException, InterruptedException {
    boolean succeeded = true;
    for (Listed each : chosen(projections)) {
      if (!projections.mayMaintain(each.name())) {
        output.note(
            "Skipping "
                + each.name()
                + ": this role lacks EXECUTE on dpsub."
                + each.name()
                + "__maintain");
        continue;
      }
      try {
        projections.maintain(each.name());
        if (each.unmerged() != null
            && each.query() != null
            && ("" + each.why()).endsWith("has another type")) {
          // If that fails after the drop, this is all that is left of its definition.
          output.note("Creating " + each.name() + " anew: " + each.query());
          projections.recreate(each.name(), ProjectionQuery.of(connection, each.query()));
        }
      } catch (InputRefused | CommandException failure) {
        output.note(each.name() + ": " + Messages.of(failure));
        succeeded = false;
      }
    }
    return succeeded;
  }

  private void show(List<Listed> listed) {
    if (output.json()) {
      output.printJson(Map.of("projections", listed));
    } else if (listed.isEmpty()) {
      output.out().println("There are no projections.");
    } else {
      TextTable table = new TextTable("Name", ">Size", ">Unmerged", "State", "Query");
      for (Listed each : listed) {
        String state =
            each.fresh()
                ? "fresh"
                : (each.covered() == 0
                        ? "stale"
                        : "covers " + each.covered() + " of " + each.parts() + " partitions")
                    + ": "
                    + each.why();
        table.row(
            each.name(),
            FileUtils.byteCountToDisplaySize(each.bytes()),
            each.unmerged(),
            state,
            each.query());
      }
      table.print(output.out());
      listed.stream()
          .filter(each -> each.format() == 1)
          .forEach(
              each ->
                  output.note(
                      each.name()
                          + " is in format 1, which is slower, and lets a role that may insert test a guess about a deleted key: drop it and create it again"));
    }
  }
}
