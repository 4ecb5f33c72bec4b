package io.dpsub.cli.tune;

import io.dpsub.advisor.learn.PlanKey;
import io.dpsub.advisor.learn.Verdict;
import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StoredPlans;
import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code dpsub plans}. It reads and writes files only, and never connects. */
@Command(
    name = "plans",
    description = "Lists the stored verdicts, and pins, rejects or forgets one.",
    footer = {
      "  dpsub plans --url jdbc:postgresql://localhost/shop",
      "  dpsub plans --url jdbc:postgresql://localhost/shop show 3fa9c1d2",
      "  dpsub plans --url jdbc:postgresql://localhost/shop pin 3fa9c1d2 native",
      "  dpsub plans --url jdbc:postgresql://localhost/shop reject 3fa9c1d2",
      "  dpsub plans --url jdbc:postgresql://localhost/shop forget 3fa9c1d2"
    })
public final class PlansCommand implements Callable<Integer> {
  private enum Action {
    LIST,
    SHOW,
    PIN,
    REJECT,
    FORGET
  }

  @Mixin private ServerOptions serverOptions;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "list (the default), show, pin, reject or forget.")
  private Action action = Action.LIST;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ID",
      description = "A statement's id, or the start of it, such as the tag in its rewritten SQL.")
  private @Nullable String id;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "PLAN",
      description = "To pin or reject: a plan that show names, or native. Default: the winners.")
  private @Nullable String plan;

  @Mixin private Output output;

  @Override
  public Integer call() throws IOException {
    if (plan != null && action != Action.PIN && action != Action.REJECT) {
      throw CommandException.badInput("only pin and reject take a plan");
    }
    Server server = serverOptions.server();
    PlanStore store = PlanStore.of(server.stateDir(), server.identity());
    List<StoredPlans> all = store.list();
    PlansView view = new PlansView(output, all);
    if (action == Action.LIST && id == null) {
      store
          .unreadable()
          .forEach(file -> output.note("Ignoring " + file + ": damaged, or of another version"));
      view.list(store.folder());
      return ExitCode.OK;
    }
    StoredPlans found = find(all);
    Optional<StoredPlans> after =
        action == Action.LIST || action == Action.SHOW
            ? Optional.of(found)
            : store.update(found.id(), file -> file == null ? null : edit(file));
    after.ifPresentOrElse(view::show, () -> view.forgot(found));
    return ExitCode.OK;
  }

  private StoredPlans find(List<StoredPlans> all) {
    if (id == null || id.isBlank()) {
      throw CommandException.badInput("name a statement by its id; 'dpsub plans' lists them");
    }
    String wanted = id.toLowerCase(Locale.ROOT);
    List<StoredPlans> matches =
        all.stream().filter(plans -> PlansView.matches(plans, wanted)).toList();
    if (matches.size() != 1) {
      throw CommandException.badInput(
          (matches.isEmpty() ? "no statement has" : matches.size() + " statements have")
              + " the id "
              + id
              + "; 'dpsub plans' lists them");
    }
    return matches.get(0);
  }

  private @Nullable StoredPlans edit(StoredPlans stored) {
    if (action == Action.FORGET) {
      return null;
    }
    PlanKey named = plan == null ? null : named(stored, plan);
    StoredPlans edited = stored;
    for (Verdict verdict : stored.verdicts()) {
      PlanKey target = named == null ? verdict.winner() : named;
      if (action == Action.PIN) {
        edited = edited.pin(verdict, target);
      } else if (!target.isNative()) {
        edited = edited.reject(target);
      }
    }
    if (action == Action.REJECT && (PlanKey.NATIVE.equals(named) || edited.rejected().isEmpty())) {
      throw CommandException.badInput("the native plan cannot be rejected; pin another instead");
    }
    return edited.revised();
  }

  private static PlanKey named(StoredPlans stored, String name) {
    return PlansView.plansOf(stored)
        .filter(known -> PlansView.name(known).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                CommandException.badInput(
                    "the statement has no plan " + name + "; 'show' lists them"));
  }
}
