package io.dpsub.cli.plans;

import io.dpsub.cli.console.TextTable;
import io.dpsub.workbench.plans.ListedStatement;
import io.dpsub.workbench.plans.ListedStatement.Beaten;
import io.dpsub.workbench.plans.ListedStatement.ListedPlan;
import io.dpsub.workbench.plans.ListedStatement.ListedVerdict;
import io.dpsub.workbench.plans.RecipeWords;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** {@code plans show}: what runs for each use of one statement, and what it has beaten. */
record StatementView(PrintWriter out, String id, ListedStatement.Contents stored) {
  void print() {
    line("ID", id);
    line("Statement", stored.shape());
    line("Search path", Objects.toString(stored.searchPath(), "the login's"));
    line("Role", Objects.toString(stored.role(), "the login's"));
    Optional.ofNullable(stored.whyNoGain()).ifPresent(why -> line("No gain", why));
    if (!stored.barredRules().isEmpty()) {
      line("Barred", stored.barredRules() + ": a plan gave another answer");
    }
    stored.verdicts().forEach(this::print);
  }

  private void print(ListedVerdict verdict) {
    VerdictText text = new VerdictText(verdict);
    out.printf("%n%s use, %s%s%n", verdict.use(), stored.sizeClass(verdict), verdict.by());
    if (verdict.winner().isNative()) {
      line("Runs", "the original, in " + text.nativeTime());
    } else {
      printWinner(verdict, text);
    }
    if (verdict.beaten().isEmpty()) {
      return;
    }
    TextTable table =
        new TextTable("Plan", "State", ">Trial", ">Speed-up", "Rules", "Settings", "Joins");
    for (Beaten tried : verdict.beaten()) {
      ListedPlan plan = tried.plan();
      table.row(
          plan.name(),
          tried.state(),
          tried.limitNanos() > 0
              ? VerdictText.atLeast(tried.limitNanos())
              : VerdictText.time(tried.nanos()),
          text.speedUp(tried.nanos()),
          String.join(", ", plan.steps()),
          settings(plan),
          plan.joinsInWords());
    }
    out.println();
    table.print(out);
  }

  private void printWinner(ListedVerdict verdict, VerdictText text) {
    ListedPlan winner = verdict.winner();
    long nanos = verdict.winnerNanos();
    String times =
        nanos == 0
            ? ", not timed"
            : ", in %s against %s: %s"
                .formatted(VerdictText.time(nanos), text.nativeTime(), text.speedUp(nanos));
    line("Runs", "plan " + winner.name() + times);
    line("Answer", text.answer() + " with the original's");
    String heading = "Rules";
    for (String rule : RecipeWords.rules(winner.rules())) {
      line(heading, rule);
      heading = "";
    }
    line("Joins", winner.joinsInWords());
    line("Settings", winner.settings().isEmpty() ? "none" : settings(winner));
  }

  private static String settings(ListedPlan plan) {
    return plan.settings().entrySet().stream()
        .map(Object::toString)
        .collect(Collectors.joining(", "));
  }

  private void line(String heading, String text) {
    out.printf("%-13s%s%n", heading, TextTable.printable(text));
  }
}
