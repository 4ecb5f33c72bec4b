package io.dpsub.cli.plans;

import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.cli.console.TextTable;
import io.dpsub.rewrite.Recipe;
import io.dpsub.stats.SessionContext;
import io.dpsub.workbench.plans.RecipeWords;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** {@code plans show}: what runs for each use of one statement, and what it has beaten. */
record StatementView(PrintWriter out, StoredStatement stored) {
  void print() {
    SessionContext session = stored.id().session();
    line("ID", stored.id().toString());
    line("Statement", stored.shape());
    line("Search path", Objects.toString(session.searchPath(), "the login's"));
    line("Role", Objects.toString(session.role(), "the login's"));
    if (!stored.hasWinner()) {
      line("No gain", stored.whyNoGain());
    }
    if (!stored.barred().rules().isEmpty()) {
      line("Barred", String.join(", ", stored.barred().rules()) + ": a plan gave another answer");
    }
    stored.verdicts().forEach(this::print);
  }

  private void print(StoredVerdict verdict) {
    VerdictText text = new VerdictText(verdict);
    out.printf("%n%s use, %s%s%n", text.use(), sizeClass(verdict), text.origin());
    Recipe winner = verdict.winner();
    if (winner.isNative()) {
      line("Runs", "the original, in " + text.nativeTime());
    } else {
      printWinner(verdict, text);
    }
    if (verdict.tried().isEmpty()) {
      return;
    }
    TextTable table =
        new TextTable("Plan", "State", ">Trial", ">Speed-up", "Rules", "Settings", "Joins");
    for (TriedRecipe tried : verdict.tried()) {
      Recipe recipe = tried.recipe();
      table.row(
          recipe.name(),
          state(tried, verdict),
          tried.ending() == TriedRecipe.Ending.OVERRAN
              ? VerdictText.atLeast(tried.nanos())
              : VerdictText.time(tried.finishedNanos()),
          text.speedUp(tried.finishedNanos()),
          recipe.steps().stream()
              .map(step -> step.rule() + "#" + step.site())
              .collect(Collectors.joining(", ")),
          RecipeWords.settings(recipe),
          RecipeWords.joins(recipe, stored.notes()));
    }
    out.println();
    table.print(out);
  }

  /** Counted from the quickest, since the class itself is a hash. Nothing if there is only one. */
  private String sizeClass(StoredVerdict verdict) {
    List<Long> classes =
        stored.verdicts().stream()
            .sorted(Comparator.comparingLong(StoredVerdict::nativeNanos))
            .map(each -> each.use().sizeClass())
            .distinct()
            .toList();
    return classes.size() == 1
        ? ""
        : "size class %d of %d, "
            .formatted(classes.indexOf(verdict.use().sizeClass()) + 1, classes.size());
  }

  private void printWinner(StoredVerdict verdict, VerdictText text) {
    Recipe winner = verdict.winner();
    long nanos = verdict.winnerNanos();
    String times =
        nanos == 0
            ? ", not timed"
            : ", in %s against %s: %s"
                .formatted(VerdictText.time(nanos), text.nativeTime(), text.speedUp(nanos));
    line("Runs", "plan " + winner.name() + times);
    line("Answer", text.answer() + " with the original's");
    String heading = "Rules";
    for (String rule : RecipeWords.rules(winner)) {
      line(heading, rule);
      heading = "";
    }
    line("Joins", RecipeWords.joins(winner, stored.notes()));
    line("Settings", winner.serverSettings().isEmpty() ? "none" : RecipeWords.settings(winner));
  }

  private void line(String heading, String text) {
    out.printf("%-13s%s%n", heading, TextTable.printable(text));
  }

  /** A plan that was stopped before the winner's time has not lost yet. */
  private String state(TriedRecipe tried, StoredVerdict verdict) {
    if (stored.isRejected(tried.recipe())) {
      return "rejected";
    } else if (tried.ending() != TriedRecipe.Ending.DIFFERED
        && stored.barred().covers(tried.recipe())) {
      return "barred";
    }
    return switch (tried.ending()) {
      case OVERRAN -> tried.nanos() < verdict.winnerNanos() ? "stopped early" : "beaten";
      case FINISHED, LOST -> "beaten";
      case FAILED -> "failed";
      case DIFFERED -> "differed";
    };
  }
}
