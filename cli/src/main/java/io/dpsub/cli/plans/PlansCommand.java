package io.dpsub.cli.plans;

import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import io.dpsub.cli.console.TextTable;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.plans.ListedStatement;
import io.dpsub.workbench.plans.StoredPlans;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code dpsub plans}. It connects only if the store is a table. */
@Command(
    name = "plans",
    description =
        "Lists the stored verdicts, pins, rejects or forgets one, and moves them between stores.",
    footer = {
      "  dpsub plans --url jdbc:postgresql://localhost/shop",
      "  dpsub plans --url jdbc:postgresql://localhost/shop show 3fa9c1d2",
      "  dpsub plans --url jdbc:postgresql://localhost/shop pin 3fa9c1d2 native",
      "  dpsub plans --url jdbc:postgresql://localhost/shop reject 3fa9c1d2",
      "  dpsub plans --url jdbc:postgresql://localhost/shop forget 3fa9c1d2",
      "  dpsub plans --url jdbc:postgresql://localhost/shop --store table:dpsub.plans init",
      "  dpsub plans --url jdbc:postgresql://staging/shop export plans.json",
      "  dpsub plans --url jdbc:postgresql://localhost/shop --store table:dpsub.plans import plans.json"
    })
public final class PlansCommand implements Callable<Integer> {
  private enum Action {
    LIST,
    SHOW,
    PIN,
    REJECT,
    FORGET,
    INIT,
    EXPORT,
    IMPORT
  }

  @Mixin private ServerOptions serverOptions;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "list (the default), show, pin, reject, forget, init, export or import.")
  private Action action = Action.LIST;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ID|FILE",
      description =
          "A statement's id, or the start of it, such as the tag in its rewritten SQL."
              + " For export and import, a file; export prints without one.")
  private @Nullable String id;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "PLAN",
      description = "To pin or reject: a plan that show names, or native. Default: the winners.")
  private @Nullable String plan;

  @Mixin private Output output;

  @Override
  public Integer call() throws IOException, SQLException {
    if (plan != null && action != Action.PIN && action != Action.REJECT) {
      throw new InputRefused("only pin and reject take a plan");
    }
    Server server = serverOptions.server();
    if (action == Action.INIT) {
      if (id != null) {
        throw new InputRefused("init takes its table from --store table:SCHEMA.NAME");
      }
      new TableCreation(server, output).run();
      return ExitCode.OK;
    }
    StoredPlans plans = new StoredPlans(server.store());
    switch (action) {
      case EXPORT -> new Transfer(plans, output).export(id);
      case IMPORT -> new Transfer(plans, output).importFrom(id);
      default -> showOrEdit(plans);
    }
    return ExitCode.OK;
  }

  private void showOrEdit(StoredPlans plans) throws IOException {
    PlansView view = new PlansView(output);
    String wanted = Objects.requireNonNullElse(id, "");
    plans
        .store()
        .damage(wanted.toLowerCase(Locale.ROOT))
        .forEach(what -> output.note("Ignoring " + TextTable.printable(what)));
    if (action == Action.LIST && id == null) {
      view.list(plans.list(), plans.store().place());
      return;
    }
    ListedStatement found = plans.show(wanted);
    Optional<ListedStatement> after =
        switch (action) {
          case PIN -> plans.pin(wanted, plan);
          case REJECT -> plans.reject(wanted, plan);
          case FORGET -> {
            plans.forget(wanted);
            yield Optional.empty();
          }
          default -> Optional.of(found);
        };
    after.ifPresentOrElse(view::show, () -> view.forgot(found));
  }
}
