package io.dpsub.cli.plans;

import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.TextTable;
import io.dpsub.workbench.plans.ListedStatement;
import io.dpsub.workbench.plans.StatementNames;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Prints stored plans. Ids are shown as short as they can be while all stay apart. */
record PlansView(Output output, List<StoredStatement> all) {
  private static final int TAG_LENGTH = 8;

  /** What was only tuned has no calls. */
  private static final Comparator<StoredStatement> DEAREST_FIRST =
      Comparator.comparingLong((StoredStatement stored) -> stored.notes().usage().nanos())
          .thenComparingLong(StoredStatement::slowestNanos)
          .reversed();

  void list(String place) {
    if (output.json()) {
      output.printJson(all.stream().map(ListedStatement::of).toList());
      return;
    }
    StatementNames names = new StatementNames(all.stream().map(StoredStatement::words).toList());
    List<StoredStatement> sorted = all.stream().sorted(DEAREST_FIRST).toList();
    List<StoredStatement> gained = sorted.stream().filter(StoredStatement::hasWinner).toList();
    List<StoredStatement> others = sorted.stream().filter(stored -> !stored.hasWinner()).toList();
    if (all.isEmpty()) {
      output.out().println("No plans are stored in " + place);
    }
    if (!gained.isEmpty()) {
      listVerdicts(gained, names);
    }
    if (!others.isEmpty()) {
      output
          .out()
          .printf(
              "%sStatements that did not gain:%n", gained.isEmpty() ? "" : System.lineSeparator());
      TextTable table = new TextTable("ID", ">Calls", ">Total", ">Slowest", "Statement", "Reason");
      for (StoredStatement stored : others) {
        table.row(
            shortId(stored),
            calls(stored),
            total(stored),
            VerdictText.time(stored.slowestNanos()),
            names.of(stored.words()),
            stored.whyNoGain());
      }
      table.print(output.out());
    }
  }

  private void listVerdicts(List<StoredStatement> statements, StatementNames names) {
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
    for (StoredStatement stored : statements) {
      String id = shortId(stored);
      for (StoredVerdict verdict : stored.verdicts()) {
        VerdictText text = new VerdictText(verdict);
        boolean first = verdict.equals(stored.verdicts().get(0));
        table.row(
            id,
            first ? calls(stored) : "",
            first ? total(stored) : "",
            text.use(),
            verdict.winner().name(),
            text.origin(),
            text.nativeTime(),
            VerdictText.time(verdict.winnerNanos()),
            text.speedUp(verdict.winnerNanos()),
            text.answer(),
            names.of(stored.words()));
      }
    }
    table.print(output.out());
  }

  void show(StoredStatement stored) {
    if (output.json()) {
      output.printJson(ListedStatement.of(stored));
    } else {
      new StatementView(output.out(), stored).print();
    }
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

  private static String calls(StoredStatement stored) {
    long calls = stored.notes().usage().calls();
    return calls == 0 ? "-" : String.format(Locale.ROOT, "%,d", calls);
  }

  private static String total(StoredStatement stored) {
    return VerdictText.time(stored.notes().usage().nanos());
  }
}
