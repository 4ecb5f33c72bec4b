package io.dpsub.cli.plans;

import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.TextTable;
import io.dpsub.optimizer.explain.ListedForm;
import io.dpsub.rewrite.Recipe;
import io.dpsub.stats.SessionContext;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Prints stored plans. Ids are shown as short as they can be while all stay apart. */
record PlansView(Output output, List<StoredStatement> all) {
  private static final int TAG_LENGTH = 8;
  private static final int STATEMENT_WIDTH = 50;

  void list(String place) {
    if (output.json()) {
      output.printJson(all.stream().map(ListedStatement::of).toList());
      return;
    }
    if (all.stream().allMatch(stored -> stored.verdicts().isEmpty())) {
      output.out().println("No plans are stored in " + place);
      return;
    }
    TextTable table =
        new TextTable(
            "ID", "Use", "Plan", "By", ">Native", ">Now", ">Speed-up", "Answer", "Statement");
    for (StoredStatement stored : all) {
      String id = shortId(stored);
      for (StoredVerdict verdict : stored.verdicts()) {
        table.row(
            id,
            use(verdict),
            verdict.winner().name(),
            origin(verdict),
            nativeTime(verdict),
            time(verdict.winnerNanos()),
            speedUp(verdict, verdict.winnerNanos()),
            answer(verdict),
            start(stored.shape()));
      }
    }
    table.print(output.out());
  }

  void show(StoredStatement stored) {
    if (output.json()) {
      output.printJson(ListedStatement.of(stored));
      return;
    }
    PrintWriter out = output.out();
    SessionContext session = stored.id().session();
    out.println("ID           " + stored.id());
    out.println("Statement    " + TextTable.printable(stored.shape()));
    out.println(
        "Search path  "
            + TextTable.printable(Objects.toString(session.searchPath(), "the login's")));
    out.println(
        "Role         " + TextTable.printable(Objects.toString(session.role(), "the login's")));
    for (StoredVerdict verdict : stored.verdicts()) {
      show(stored, verdict);
    }
  }

  private void show(StoredStatement stored, StoredVerdict verdict) {
    String answer = verdict.winner().isNative() ? "" : ", answer " + answer(verdict);
    output
        .out()
        .printf(
            "%n%s use, size class %x, %s%s%n",
            use(verdict), verdict.use().sizeClass(), origin(verdict), answer);
    TextTable table =
        new TextTable("Plan", "State", ">Time", ">Speed-up", "Order", "Rules", "Settings");
    Recipe winner = verdict.winner();
    if (!winner.isNative()) {
      addRow(
          table,
          winner,
          "runs",
          time(verdict.winnerNanos()),
          speedUp(verdict, verdict.winnerNanos()));
    }
    addRow(
        table,
        Recipe.NATIVE,
        winner.isNative() ? "runs" : "beaten",
        nativeTime(verdict),
        speedUp(verdict, verdict.nativeNanos()));
    for (TriedRecipe tried : verdict.tried()) {
      boolean overran = tried.ending() == TriedRecipe.Ending.OVERRAN;
      addRow(
          table,
          tried.recipe(),
          stored.isRejected(tried.recipe()) ? "rejected" : state(tried),
          overran ? atLeast(tried.nanos()) : time(tried.finishedNanos()),
          speedUp(verdict, tried.finishedNanos()));
    }
    table.print(output.out());
  }

  private static void addRow(
      TextTable table, Recipe recipe, String state, String time, String speedUp) {
    table.row(
        recipe.name(),
        state,
        time,
        speedUp,
        recipe.orders().isEmpty() ? "the server's own" : Recipe.NATIVE.withOrders(recipe.orders()),
        String.join(", ", recipe.rules()),
        ListedForm.settings(recipe));
  }

  void forgot(StoredStatement stored) {
    if (output.json()) {
      output.printJson(Map.of("forgot", stored.id().toString()));
    } else {
      output.out().println("Forgot " + stored.id());
    }
  }

  private String shortId(StoredStatement stored) {
    String id = stored.id().toString();
    String tag = id.substring(0, Math.min(TAG_LENGTH, id.length()));
    return all.stream().filter(other -> other.id().digest().startsWith(tag)).count() == 1
        ? tag
        : id;
  }

  private static String use(StoredVerdict verdict) {
    return (verdict.use().prepared() ? "prepared" : "plain")
        + (verdict.use().serial() ? "-serial" : "");
  }

  private static String answer(StoredVerdict verdict) {
    return verdict.winner().isNative() ? "" : verdict.compared() ? "compared" : "not compared";
  }

  private static String state(TriedRecipe tried) {
    return switch (tried.ending()) {
      case FINISHED, OVERRAN, LOST -> "beaten";
      case FAILED -> "failed";
      case DIFFERED -> "differed";
    };
  }

  private static String nativeTime(StoredVerdict verdict) {
    return verdict.nativeFinished() ? time(verdict.nativeNanos()) : atLeast(verdict.nativeNanos());
  }

  private static String atLeast(long nanos) {
    return (nanos == 0 ? "" : ">") + time(nanos);
  }

  private static String origin(StoredVerdict verdict) {
    return verdict.origin().name().toLowerCase(Locale.ROOT);
  }

  private static String time(long nanos) {
    return nanos == 0 ? "-" : Durations.format(nanos / 1e6);
  }

  private static String speedUp(StoredVerdict verdict, long nanos) {
    return nanos == 0
        ? ""
        : String.format(Locale.ROOT, "%.1fx", (double) verdict.nativeNanos() / nanos);
  }

  /** From the first FROM on, since an ORM's select lists all look alike. */
  private static String start(String shape) {
    String tables = shape.substring(shape.indexOf(" from ") + 1);
    return tables.length() <= STATEMENT_WIDTH
        ? tables
        : tables.substring(0, STATEMENT_WIDTH) + "...";
  }
}
