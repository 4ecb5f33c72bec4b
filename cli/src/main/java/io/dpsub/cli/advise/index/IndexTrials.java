package io.dpsub.cli.advise.index;

import io.dpsub.workbench.trial.PlanExpression;
import io.dpsub.workbench.trial.RealTable;
import io.dpsub.workbench.trial.TableScan;
import io.dpsub.workbench.trial.TemporaryCopies;
import io.dpsub.workbench.trial.TimedVariant;
import io.dpsub.workbench.trial.Trials;
import io.dpsub.workbench.trial.VerbosePlan;
import java.sql.SQLException;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Times one table's readers on its copy, with any set of candidates. Only a close call is timed
 * twice.
 */
final class IndexTrials {
  /** Beside the real table a first run on a copy may be cold, and it has no workers. */
  private static final double SLACK_MS = 50;

  private static final double PATIENCE = 4;

  /** Times that differ by a factor between these decide something, and may differ by chance. */
  private static final double LEAST_CLOSE = 1.2;

  private static final double MOST_CLOSE = 3;

  private static final String BUILT =
      "SELECT pg_relation_size(i) AS bytes, pg_get_indexdef(i) AS statement FROM to_regclass(?) i";

  private record Built(double bytes, String statement) {}

  /** The time is infinite if it passed the cap. */
  private record Run(double ms, double capMs) {
    double leastMs() {
      return Math.min(ms, capMs);
    }
  }

  private final Trials trials;
  private final RealTable table;
  private final double fraction;
  private final List<TimedVariant> readers;
  private final Map<IndexDefinition, Built> known = new HashMap<>();
  private final Set<IndexDefinition> present = new LinkedHashSet<>();
  private final IdentityHashMap<TimedVariant, Reader> byVariant = new IdentityHashMap<>();

  private static final class Reader {
    /** Only these can change its plan, going by the plans with each set alone. */
    final Set<IndexDefinition> usable = new HashSet<>();

    final Map<Set<IndexDefinition>, Set<IndexDefinition>> used = new HashMap<>();
    final Map<Set<IndexDefinition>, Run> runs = new HashMap<>();
    final Set<Set<Set<IndexDefinition>>> rechecked = new HashSet<>();
  }

  IndexTrials(Trials trials, RealTable table, List<TimedVariant> readers) throws SQLException {
    this.trials = trials;
    this.table = table;
    this.readers = readers;
    fraction = trials.copies().copy(table, readers);
    for (TimedVariant reader : readers) {
      if (trials.reachesCopy(reader, table)) {
        byVariant.put(reader, new Reader());
      }
    }
  }

  boolean reaches(TimedVariant reader) {
    return byVariant.containsKey(reader);
  }

  double fraction() {
    return fraction;
  }

  /** On the real table. */
  double bytes(Set<IndexDefinition> indexes) {
    return indexes.stream()
            .mapToDouble(index -> Objects.requireNonNull(known.get(index)).bytes())
            .sum()
        / fraction;
  }

  /**
   * All that follows the table's name, with the schemas that make it hold under any search path.
   */
  String definition(IndexDefinition index) {
    String method =
        PlanExpression.of(Objects.requireNonNull(known.get(index)).statement())
            .split("USING")
            .get(1)
            .text();
    return ("USING" + method).replaceFirst("^USING btree ", "");
  }

  /** Builds candidates, and finds the readers that use them. */
  void add(Set<IndexDefinition> indexes) throws SQLException {
    showOnly(indexes);
    for (TimedVariant reader : readers) {
      Reader state = byVariant.get(reader);
      if (state != null && mayUse(reader, indexes)) {
        Set<IndexDefinition> used = plan(reader, indexes);
        state.usable.addAll(used);
        state.used.put(used, used);
      }
    }
  }

  /** Which of these the reader's plan uses. */
  Set<IndexDefinition> used(TimedVariant reader, Set<IndexDefinition> indexes) throws SQLException {
    Reader state = byVariant.get(reader);
    Set<IndexDefinition> usable =
        indexes.stream()
            .filter(index -> state != null && state.usable.contains(index))
            .collect(Collectors.toSet());
    if (state == null || usable.isEmpty()) {
      return usable;
    }
    Set<IndexDefinition> used = state.used.get(usable);
    if (used == null) {
      used = plan(reader, usable);
      state.used.put(usable, used);
    }
    return used;
  }

  /**
   * The reader's time with just these candidates, or infinity if it is well over the one of
   * interest. On a sample, times are scaled so that the one without candidates is the real table's.
   */
  double ms(TimedVariant reader, Set<IndexDefinition> used, double ofInterestMs)
      throws SQLException {
    double scale = fraction == 1 ? 1 : reader.ms() / run(reader, Set.of(), PATIENCE * reader.ms());
    return run(reader, used, ofInterestMs) * Math.max(1, Math.min(scale, 1 / fraction));
  }

  /** Times both sides of a close call again, back to back, since the server's load changes. */
  void recheck(TimedVariant reader, Set<IndexDefinition> one, Set<IndexDefinition> other)
      throws SQLException {
    Reader state = byVariant.get(reader);
    List<Set<IndexDefinition>> sides = List.of(used(reader, one), used(reader, other));
    if (state == null || !state.runs.keySet().containsAll(sides)) {
      return;
    }
    DoubleSummaryStatistics times =
        sides.stream().map(state.runs::get).mapToDouble(Run::leastMs).summaryStatistics();
    double factor = times.getMax() / times.getMin();
    if (factor > LEAST_CLOSE && factor < MOST_CLOSE && state.rechecked.add(Set.copyOf(sides))) {
      for (Set<IndexDefinition> side : sides) {
        Run first = Objects.requireNonNull(state.runs.get(side));
        state.runs.put(
            side, new Run(Math.min(first.ms(), time(reader, side, first.capMs())), first.capMs()));
      }
    }
  }

  /** Leaves the copy with these candidates only, for the trials of other tables. */
  void keepOnly(Set<IndexDefinition> indexes) throws SQLException {
    for (IndexDefinition index : List.copyOf(present)) {
      if (!indexes.contains(index)) {
        drop(index);
      }
    }
  }

  private boolean mayUse(TimedVariant reader, Set<IndexDefinition> indexes) {
    return reader.scansOf(table).stream()
        .flatMap(TableScan::neededColumns)
        .anyMatch(
            column -> indexes.stream().anyMatch(index -> index.columns(table).contains(column)));
  }

  private Set<IndexDefinition> plan(TimedVariant reader, Set<IndexDefinition> indexes)
      throws SQLException {
    List<String> hidden = showOnly(indexes);
    VerbosePlan plan = trials.session().plan(trials.copies().redirect(reader.variant()), hidden);
    // On the real table an index must also look cheaper than workers, which a copy never gets.
    boolean outbid =
        reader.scansOf(table).stream()
                .anyMatch(scan -> scan.step().text("Parallel Aware").equals("true"))
            && plan.root().number("Total Cost") > reader.plan().root().number("Total Cost");
    Set<String> names = outbid ? Set.of() : plan.indexNames();
    return indexes.stream()
        .filter(index -> names.contains(name(index)))
        .collect(Collectors.toSet());
  }

  private double run(TimedVariant reader, Set<IndexDefinition> used, double ofInterestMs)
      throws SQLException {
    Map<Set<IndexDefinition>, Run> runs = Objects.requireNonNull(byVariant.get(reader)).runs;
    double capMs = 1.25 * ofInterestMs + SLACK_MS;
    Run run = runs.get(used);
    if (run == null || (Double.isInfinite(run.ms()) && run.capMs() < capMs)) {
      run = new Run(time(reader, used, capMs), capMs);
      runs.put(used, run);
    }
    return run.ms();
  }

  private double time(TimedVariant reader, Set<IndexDefinition> used, double capMs)
      throws SQLException {
    List<String> hidden = showOnly(used);
    return trials.session().time(trials.copies().redirect(reader.variant()), hidden, capMs);
  }

  /** Builds those that are missing, and returns the names of all others. */
  private List<String> showOnly(Set<IndexDefinition> indexes) throws SQLException {
    for (IndexDefinition index : indexes) {
      if (!present.contains(index)) {
        build(index, indexes);
      }
    }
    return present.stream()
        .filter(index -> !indexes.contains(index))
        .map(index -> TemporaryCopies.temporary(name(index)))
        .toList();
  }

  private void build(IndexDefinition index, Set<IndexDefinition> beside) throws SQLException {
    Built before = known.get(index);
    double bytes =
        before == null ? index.mostBytesPerRow(table) * table.rows() * fraction : before.bytes();
    if (!trials.copies().hasRoom(bytes)) {
      for (IndexDefinition other : List.copyOf(present)) {
        if (!beside.contains(other) && !trials.copies().hasRoom(bytes)) {
          drop(other);
        }
      }
      boolean fits = trials.copies().makeRoom(bytes, table);
      trials.copies().copyViews(readers);
      if (!fits) {
        throw new SQLException("it does not fit within --max-copy");
      }
    }
    String copy = TemporaryCopies.temporary(table.name().name());
    trials
        .session()
        .changeFor(
            readers,
            "CREATE INDEX "
                + name(index)
                + " ON "
                + copy
                + " "
                + index.sql()
                + (index.hasExpression() ? "; ANALYZE " + copy : ""));
    present.add(index);
    known.put(
        index,
        trials.session().query(Built.class, BUILT, TemporaryCopies.temporary(name(index))).get(0));
  }

  private void drop(IndexDefinition index) throws SQLException {
    trials.session().change("DROP INDEX " + TemporaryCopies.temporary(name(index)));
    present.remove(index);
  }

  private String name(IndexDefinition index) {
    return "dpsub_candidate_" + index.tag(table.name().toString());
  }
}
