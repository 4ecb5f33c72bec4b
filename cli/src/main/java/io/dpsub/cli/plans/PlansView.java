package io.dpsub.cli.plans;

import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.TextTable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Prints stored plans. Ids are shown as short as they can be while all stay apart. */
record PlansView(Output output, List<StoredStatement> all) {
  private static final int TAG_LENGTH = 8;
  private static final int STATEMENT_WIDTH = 50;

  void list(String place) {
    if (output.json()) {
      output.printJson(all.stream().map(ListedStatement::of).toList());
      return;
    }
    List<StoredStatement> gained = all.stream().filter(StoredStatement::hasWinner).toList();
    List<StoredStatement> others =
        all.stream()
            .filter(stored -> !stored.hasWinner())
            .sorted(Comparator.comparingLong(StoredStatement::slowestNanos).reversed())
            .toList();
    if (all.isEmpty()) {
      output.out().println("No plans are stored in " + place);
    }
    if (!gained.isEmpty()) {
      listVerdicts(gained);
    }
    if (!others.isEmpty()) {
      output
          .out()
          .printf(
              "%sStatements that did not gain:%n", gained.isEmpty() ? "" : System.lineSeparator());
      TextTable table = new TextTable("ID", ">Slowest", "Statement", "Reason");
      for (StoredStatement stored : others) {
        table.row(
            shortId(stored),
            VerdictText.time(stored.slowestNanos()),
            start(stored.shape()),
            stored.whyNoGain());
      }
      table.print(output.out());
    }
  }

  private void listVerdicts(List<StoredStatement> statements) {
    TextTable table =
        new TextTable(
            "ID", "Use", "Plan", "By", ">Native", ">Now", ">Speed-up", "Answer", "Statement");
    for (StoredStatement stored : statements) {
      String id = shortId(stored);
      for (StoredVerdict verdict : stored.verdicts()) {
        VerdictText text = new VerdictText(verdict);
        table.row(
            id,
            text.use(),
            verdict.winner().name(),
            text.origin(),
            text.nativeTime(),
            VerdictText.time(verdict.winnerNanos()),
            text.speedUp(verdict.winnerNanos()),
            text.answer(),
            start(stored.shape()));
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

  /** From the first FROM on, since an ORM's select lists all look alike. */
  private static String start(String shape) {
    String tables = shape.substring(shape.indexOf(" from ") + 1);
    return tables.length() <= STATEMENT_WIDTH
        ? tables
        : tables.substring(0, STATEMENT_WIDTH) + "...";
  }
}
