package io.dpsub.cli.plans;

import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import io.dpsub.cli.console.TextTable;
import io.dpsub.rewrite.Recipe;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.plans.PlanEdits;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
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
    PlanStore store = server.store();
    switch (action) {
      case EXPORT -> new Transfer(store, output).export(id);
      case IMPORT -> new Transfer(store, output).importFrom(id);
      default -> showOrEdit(store);
    }
    return ExitCode.OK;
  }

  private void showOrEdit(PlanStore store) throws IOException {
    List<StoredStatement> all = store.list();
    PlansView view = new PlansView(output, all);
    String wanted = id == null ? "" : id.toLowerCase(Locale.ROOT);
    store.damage(wanted).forEach(what -> output.note("Ignoring " + TextTable.printable(what)));
    if (action == Action.LIST && id == null) {
      view.list(store.place());
      return;
    }
    StoredStatement found = find(all, wanted);
    if (action != Action.LIST && action != Action.SHOW) {
      store.checkWritable();
    }
    Optional<StoredStatement> after =
        action == Action.LIST || action == Action.SHOW
            ? Optional.of(found)
            : store.update(found.id(), file -> file == null ? null : edit(file));
    after.ifPresentOrElse(view::show, () -> view.forgot(found));
  }

  private StoredStatement find(List<StoredStatement> all, String wanted) {
    if (wanted.isBlank()) {
      throw new InputRefused("name a statement by its id; 'dpsub plans' lists them");
    }
    List<StoredStatement> matches =
        all.stream().filter(plans -> plans.id().toString().startsWith(wanted)).toList();
    if (matches.size() != 1) {
      throw new InputRefused(
          (matches.isEmpty() ? "no statement has" : matches.size() + " statements have")
              + " the id "
              + id
              + "; 'dpsub plans' lists them");
    }
    return matches.get(0);
  }

  private @Nullable StoredStatement edit(StoredStatement stored) {
    if (action == Action.FORGET) {
      return null;
    }
    List<Recipe> named = plan == null ? List.of() : stored.named(plan);
    if (plan != null && named.isEmpty()) {
      throw new InputRefused("the statement has no plan " + plan + "; 'show' lists them");
    }
    return (action == Action.PIN ? pin(stored, named) : reject(stored, named)).revised();
  }

  private static StoredStatement pin(StoredStatement stored, List<Recipe> named) {
    if (named.stream().anyMatch(stored.barred()::covers)) {
      throw new InputRefused(
          "that plan, or one like it, gave another answer than the original, and cannot be pinned");
    }
    return PlanEdits.pin(stored, named);
  }

  private static StoredStatement reject(StoredStatement stored, List<Recipe> named) {
    StoredStatement edited = PlanEdits.reject(stored, named);
    if (named.contains(Recipe.NATIVE) || edited.rejected().isEmpty()) {
      throw new InputRefused("the native plan cannot be rejected; pin another instead");
    }
    return edited;
  }
}
