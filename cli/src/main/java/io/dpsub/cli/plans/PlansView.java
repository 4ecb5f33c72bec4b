package io.dpsub.cli.plans;

import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.TextTable;
import io.dpsub.workbench.plans.ListedStatement;
import io.dpsub.workbench.plans.ListedStatement.ListedVerdict;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Prints stored plans. Ids are shown as short as they can be while all stay apart. */
record PlansView(Output output) {
  private static final int TAG_LENGTH = 8;

  /** What was only tuned has no calls. */
  private static final Comparator<ListedStatement> DEAREST_FIRST =
      Comparator.comparingLong((ListedStatement each) -> each.stored().totalNanos())
          .thenComparingLong(each -> each.stored().slowestNanos())
          .reversed();

  void list(List<ListedStatement> all, String place) {
    if (output.json()) {
      output.printJson(all);
      return;
    }
    List<ListedStatement> sorted = all.stream().sorted(DEAREST_FIRST).toList();
    List<ListedStatement> gained =
        sorted.stream().filter(each -> each.stored().whyNoGain() == null).toList();
    List<ListedStatement> others =
        sorted.stream().filter(each -> each.stored().whyNoGain() != null).toList();
    if (all.isEmpty()) {
      output.out().println("No plans are stored in " + place);
    }
    if (!gained.isEmpty()) {
      listVerdicts(gained, all);
    }
    if (!others.isEmpty()) {
      output
          .out()
          .printf(
              "%sStatements that did not gain:%n", gained.isEmpty() ? "" : System.lineSeparator());
      TextTable table = new TextTable("ID", ">Calls", ">Total", ">Slowest", "Statement", "Reason");
      for (ListedStatement listed : others) {
        table.row(
            shortId(listed, all),
            calls(listed),
            total(listed),
            VerdictText.time(listed.stored().slowestNanos()),
            listed.name(),
            listed.stored().whyNoGain());
      }
      table.print(output.out());
    }
  }

  private void listVerdicts(List<ListedStatement> statements, List<ListedStatement> all) {
    TextTable table =
        new TextTable(
            "ID",
            ">Calls",
            ">Total",
            "Use",
            "Plan",
            "By",
            ">Native",
            ">Now",
            ">Speed-up",
            "Answer",
            "Statement");
    for (ListedStatement listed : statements) {
      String id = shortId(listed, all);
      for (ListedVerdict verdict : listed.stored().verdicts()) {
        VerdictText text = new VerdictText(verdict);
        boolean first = verdict.equals(listed.stored().verdicts().get(0));
        table.row(
            id,
            first ? calls(listed) : "",
            first ? total(listed) : "",
            verdict.use(),
            verdict.winner().name(),
            verdict.by(),
            text.nativeTime(),
            VerdictText.time(verdict.winnerNanos()),
            text.speedUp(verdict.winnerNanos()),
            text.answer(),
            listed.name());
      }
    }
    table.print(output.out());
  }

  void show(ListedStatement listed) {
    if (output.json()) {
      output.printJson(listed);
    } else {
      new StatementView(output.out(), listed.id(), listed.stored()).print();
    }
  }

  void forgot(ListedStatement listed) {
    if (output.json()) {
      output.printJson(Map.of("forgot", listed.id()));
    } else {
      output.out().println("Forgot " + listed.id());
    }
  }

  private static String shortId(ListedStatement listed, List<ListedStatement> all) {
    String id = listed.id();
    String tag = id.substring(0, Math.min(TAG_LENGTH, id.length()));
    return all.stream().filter(other -> other.id().startsWith(tag)).count() == 1 ? tag : id;
  }

  private static String calls(ListedStatement listed) {
    long calls = listed.stored().calls();
    return calls == 0 ? "-" : String.format(Locale.ROOT, "%,d", calls);
  }

  private static String total(ListedStatement listed) {
    return VerdictText.time(listed.stored().totalNanos());
  }
}
