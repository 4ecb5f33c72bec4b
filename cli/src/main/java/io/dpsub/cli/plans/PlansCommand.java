package io.dpsub.cli.plans;

import io.dpsub.advisor.store.StatementStore;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import io.dpsub.evaluate.Standing;
import io.dpsub.rewrite.Recipe;
import java.io.IOException;
import java.nio.file.Path;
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

  /** Carries the pin of a statement that has no verdict yet. */
  private static final StoredVerdict UNMEASURED =
      StoredVerdict.of(
          new Use(0, false, false),
          VerdictOrigin.PINNED,
          Standing.ofOriginal(0, true),
          0,
          StoredVerdict.UNKNOWN_SIZE,
          StoredVerdict.UNKNOWN_SIZE,
          List.of());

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
    StatementStore store = StatementStore.of(server.stateDir(), server.identity());
    List<StoredStatement> all = store.list();
    PlansView view = new PlansView(output, all);
    String wanted = id == null ? "" : id.toLowerCase(Locale.ROOT);
    noteDamage(store, all, wanted);
    if (action == Action.LIST && id == null) {
      view.list(store.folder());
      return ExitCode.OK;
    }
    StoredStatement found = find(all, wanted);
    Optional<StoredStatement> after =
        action == Action.LIST || action == Action.SHOW
            ? Optional.of(found)
            : store.update(found.id(), file -> file == null ? null : edit(file));
    after.ifPresentOrElse(view::show, () -> view.forgot(found));
    return ExitCode.OK;
  }

  private void noteDamage(StatementStore store, List<StoredStatement> all, String wanted) {
    for (Path file : store.unreadable()) {
      if (String.valueOf(file.getFileName()).startsWith(wanted)) {
        output.note("Ignoring " + file + ": damaged, or of a newer version");
      }
    }
    for (StoredStatement stored : all) {
      int damaged =
          stored.id().toString().startsWith(wanted) ? store.damagedEntries(stored.id()) : 0;
      if (damaged > 0) {
        output.note("Ignoring damaged entries in the file of " + stored.id() + ": " + damaged);
      }
    }
  }

  private StoredStatement find(List<StoredStatement> all, String wanted) {
    if (wanted.isBlank()) {
      throw CommandException.badInput("name a statement by its id; 'dpsub plans' lists them");
    }
    List<StoredStatement> matches =
        all.stream().filter(plans -> plans.id().toString().startsWith(wanted)).toList();
    if (matches.size() != 1) {
      throw CommandException.badInput(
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
      throw CommandException.badInput("the statement has no plan " + plan + "; 'show' lists them");
    }
    return (action == Action.PIN ? pin(stored, named) : reject(stored, named)).revised();
  }

  /** A name of format 1 stands for two recipes, of which each verdict has measured at most one. */
  private static StoredStatement pin(StoredStatement stored, List<Recipe> named) {
    if (named.stream().anyMatch(stored::differed)) {
      throw CommandException.badInput(
          "that plan gave another answer than the original, and cannot be pinned");
    }
    StoredStatement edited = stored;
    for (StoredVerdict verdict :
        stored.verdicts().isEmpty() ? List.of(UNMEASURED) : stored.verdicts()) {
      Recipe target =
          named.isEmpty()
              ? verdict.winner()
              : verdict.recipes().filter(named::contains).findFirst().orElse(named.get(0));
      edited = edited.pin(verdict, target);
    }
    return edited;
  }

  private static StoredStatement reject(StoredStatement stored, List<Recipe> named) {
    StoredStatement edited = stored;
    for (Recipe target :
        named.isEmpty() ? stored.verdicts().stream().map(StoredVerdict::winner).toList() : named) {
      edited = target.isNative() ? edited : edited.reject(target);
    }
    if (named.contains(Recipe.NATIVE) || edited.rejected().isEmpty()) {
      throw CommandException.badInput("the native plan cannot be rejected; pin another instead");
    }
    return edited;
  }
}
