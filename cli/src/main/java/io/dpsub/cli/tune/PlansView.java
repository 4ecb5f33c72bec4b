package io.dpsub.cli.tune;

import io.dpsub.advisor.learn.PlanKey;
import io.dpsub.advisor.learn.Verdict;
import io.dpsub.advisor.store.StoredPlans;
import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.TextTable;
import io.dpsub.stats.SessionContext;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** Prints stored plans. Ids are shown as short as they can be while all stay apart. */
record PlansView(Output output, List<StoredPlans> all) {
  private static final int TAG_LENGTH = 8;
  private static final int NAME_LENGTH = 6;
  private static final int STATEMENT_WIDTH = 50;

  private record Listed(String id, StoredPlans stored) {}

  /** A short name that depends on the plan alone, so that it outlasts changes to the file. */
  static String name(PlanKey plan) {
    byte[] text = plan.toString().getBytes(StandardCharsets.UTF_8);
    return plan.isNative()
        ? "native"
        : UUID.nameUUIDFromBytes(text).toString().substring(0, NAME_LENGTH);
  }

  static Stream<PlanKey> plansOf(StoredPlans stored) {
    Stream<PlanKey> measured =
        stored.verdicts().stream()
            .flatMap(
                v ->
                    Stream.concat(
                        Stream.of(v.winner()), v.beaten().stream().map(Verdict.Beaten::plan)));
    return Stream.of(Stream.of(PlanKey.NATIVE), measured, stored.rejected().stream())
        .flatMap(plans -> plans);
  }

  static boolean matches(StoredPlans stored, String id) {
    return stored.id().toString().startsWith(id);
  }

  void list(Path folder) {
    if (output.json()) {
      output.printJson(
          all.stream().map(stored -> new Listed(stored.id().toString(), stored)).toList());
      return;
    }
    if (all.isEmpty()) {
      output.out().println("No plans are stored in " + folder);
      return;
    }
    TextTable table =
        new TextTable("ID", "Use", "Plan", "By", ">Native", ">Now", ">Speed-up", "Statement");
    for (StoredPlans stored : all) {
      String id = shortId(stored);
      for (Verdict verdict : stored.verdicts()) {
        table.row(
            id,
            use(verdict),
            name(verdict.winner()),
            origin(verdict),
            time(verdict.nativeNanos()),
            time(verdict.winnerNanos()),
            speedUp(verdict, verdict.winnerNanos()),
            start(stored.shape()));
      }
    }
    table.print(output.out());
  }

  void show(StoredPlans stored) {
    if (output.json()) {
      output.printJson(new Listed(stored.id().toString(), stored));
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
    for (Verdict verdict : stored.verdicts()) {
      out.printf(
          "%n%s use, size class %x, %s%n",
          use(verdict), verdict.situation().sizeClass(), origin(verdict));
      List<Verdict.Beaten> plans = new ArrayList<>(verdict.beaten());
      if (!verdict.winner().isNative()) {
        plans.add(0, new Verdict.Beaten(PlanKey.NATIVE, verdict.nativeNanos()));
      }
      plans.add(0, new Verdict.Beaten(verdict.winner(), verdict.winnerNanos()));
      TextTable table = new TextTable("Plan", "State", ">Time", ">Speed-up", "Order");
      for (Verdict.Beaten each : plans) {
        PlanKey plan = each.plan();
        String state = plan.equals(verdict.winner()) ? "runs" : "beaten";
        table.row(
            name(plan),
            stored.rejected().contains(plan) ? "rejected" : state,
            time(each.nanos()),
            speedUp(verdict, each.nanos()),
            plan.isNative() ? "the server's own" : plan);
      }
      table.print(out);
    }
  }

  void forgot(StoredPlans stored) {
    if (output.json()) {
      output.printJson(Map.of("forgot", stored.id().toString()));
    } else {
      output.out().println("Forgot " + stored.id());
    }
  }

  private String shortId(StoredPlans stored) {
    String id = stored.id().toString();
    String tag = id.substring(0, Math.min(TAG_LENGTH, id.length()));
    return all.stream().filter(other -> other.id().digest().startsWith(tag)).count() == 1
        ? tag
        : id;
  }

  private static String use(Verdict verdict) {
    return verdict.situation().prepared() ? "prepared" : "plain";
  }

  private static String origin(Verdict verdict) {
    return verdict.origin().name().toLowerCase(Locale.ROOT);
  }

  private static String time(long nanos) {
    return nanos == 0 ? "-" : Durations.format(nanos / 1e6);
  }

  private static String speedUp(Verdict verdict, long nanos) {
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
