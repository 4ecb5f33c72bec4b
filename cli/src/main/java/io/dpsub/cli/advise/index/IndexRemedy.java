package io.dpsub.cli.advise.index;

import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.cli.advise.statement.Remedy;
import io.dpsub.cli.advise.statement.TimedStatement;
import io.dpsub.cli.console.Messages;
import io.dpsub.sql.text.Names;
import io.dpsub.stats.RelationName;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.trial.PlanExpression;
import io.dpsub.workbench.trial.RealTable;
import io.dpsub.workbench.trial.TableScan;
import io.dpsub.workbench.trial.TimedVariant;
import io.dpsub.workbench.trial.Trials;
import io.dpsub.workbench.workload.RowSearch;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Tries indexes table by table, starting where most time is at stake for the work. A copy keeps its
 * chosen indexes while there is room, so that the next table's are measured beside them.
 */
public final class IndexRemedy implements Remedy {

  /** Trying a table takes as long as copying it and this many bytes more. */
  private static final double BYTES_FOR_TRYING = 50 << 20;

  private static final int MOST_UNMEASURED = 2;
  private static final int MOST_TOGETHER = 2;

  /** The rest of a table's time is for choosing among what was built. */
  private static final double SHARE_FOR_BUILDING = 0.7;

  /** Scans that take less of what is left of their statement's time propose nothing. */
  private static final double LEAST_SHARE = 0.1;

  private final int mostIndexes;
  private final boolean counted;

  /** One candidate set as it was chosen. */
  private record Found(int indexes, Recommendation advice) {}

  /** Writes are weighed only if the workload's calls were counted. */
  public IndexRemedy(int mostIndexes, boolean counted) {
    this.mostIndexes = mostIndexes;
    this.counted = counted;
  }

  @Override
  public List<Recommendation> tryOn(
      List<TimedStatement> statements, Trials trials, Allowance allowance) {
    Map<RelationName, RealTable> open = new LinkedHashMap<>();
    statements.stream()
        .flatMap(statement -> statement.variants().stream())
        .flatMap(variant -> variant.scans().stream())
        .forEach(scan -> open.put(scan.table().name(), scan.table()));
    List<Found> found = new ArrayList<>();
    while (true) {
      List<RealTable> costly =
          open.values().stream()
              .filter(table -> msAtStake(table, statements) > 0)
              .sorted(
                  Comparator.comparingDouble(
                      table -> -msAtStake(table, statements) / (table.bytes() + BYTES_FOR_TRYING)))
              .toList();
      if (costly.isEmpty()) {
        return best(found, statements);
      }
      RealTable table = costly.get(0);
      open.remove(table.name());
      List<TimedStatement> readers =
          statements.stream()
              .filter(
                  statement ->
                      statement.variants().stream()
                          .anyMatch(variant -> !variant.scansOf(table).isEmpty()))
              .toList();
      double part =
          msAtStake(table, statements)
              / costly.stream().mapToDouble(each -> msAtStake(each, statements)).sum();
      // Few tables need all of their part, so each may take more.
      found.addAll(
          tryOn(table, readers, trials, allowance.share(SHARE_FOR_BUILDING * Math.sqrt(part))));
    }
  }

  private List<Found> tryOn(
      RealTable table, List<TimedStatement> readers, Trials trials, Allowance share) {
    Map<Set<IndexDefinition>, Map<TimedStatement, Double>> proposed =
        candidates(table, readers, trials);
    List<Found> found = new ArrayList<>();
    Map<Set<IndexDefinition>, String> unmeasured = new LinkedHashMap<>();
    if (proposed.isEmpty()) {
      return found;
    }
    try {
      if (!share.lasts()) {
        throw new SQLException("the budget ran out");
      }
      trials.working().accept("copying " + table.name());
      IndexTrials copy =
          new IndexTrials(
              trials,
              table,
              readers.stream()
                  .flatMap(statement -> statement.variants().stream())
                  .filter(variant -> !variant.scansOf(table).isEmpty())
                  .toList());
      WriteCost writes =
          new WriteCost(
              table, counted ? readers.stream().mapToDouble(TimedStatement::calls).sum() : 0);
      IndexChoice choice = new IndexChoice(copy, table, readers, writes);
      proposed.forEach(
          (candidate, proposers) -> {
            if (proposers.keySet().stream()
                .flatMap(statement -> statement.variants().stream())
                .noneMatch(copy::reaches)) {
              unmeasured.put(candidate, "the statement cannot be made to read a copy");
            }
          });
      Map<Set<IndexDefinition>, Map<TimedStatement, Double>> measurable =
          new LinkedHashMap<>(proposed);
      measurable.keySet().removeAll(unmeasured.keySet());
      choice.choose(
          measurable, share, candidate -> trials.working().accept(title(table, candidate)));
      choice
          .gains()
          .forEach(
              (set, gains) ->
                  found.add(
                      new Found(
                          set.size(),
                          Recommendation.of(
                              Recommendation.Kind.INDEX,
                              title(table, set),
                              script(table, set, copy::definition),
                              (long) copy.bytes(set),
                              gains,
                              notes(set, copy, writes, choice)))));
      choice.effects().forEach((statement, effect) -> statement.improveTo(effect.ms()));
      unmeasured.putAll(choice.unmeasured());
      leave(table, copy, choice.all(), trials);
    } catch (SQLException e) {
      proposed.keySet().forEach(candidate -> unmeasured.put(candidate, Messages.ofTrial(e)));
    }
    unmeasured.entrySet().stream()
        .limit(found.isEmpty() ? MOST_UNMEASURED : 0)
        .forEach(
            each ->
                found.add(
                    new Found(
                        0,
                        Recommendation.of(
                            Recommendation.Kind.NOT_MEASURED,
                            title(table, each.getKey()),
                            script(table, each.getKey(), IndexDefinition::sql),
                            0,
                            proposed.getOrDefault(each.getKey(), Map.of()).keySet().stream()
                                .map(
                                    statement ->
                                        statement.gain(statement.bestMs(), statement.bestMs()))
                                .toList(),
                            List.of("Not measured: " + each.getValue() + ".")))));
    return found;
  }

  /** A sample would make other tables' statements look faster than they are. */
  private static void leave(
      RealTable table, IndexTrials copy, Set<IndexDefinition> chosen, Trials trials) {
    try {
      if (chosen.isEmpty() || copy.fraction() < 1) {
        trials.copies().drop(table.name());
      } else {
        copy.keepOnly(chosen);
      }
    } catch (SQLException e) {
      // The run is over, and the copy goes with its session.
    }
  }

  /** The likeliest first, each with the time that it may save the statements that proposed it. */
  private static Map<Set<IndexDefinition>, Map<TimedStatement, Double>> candidates(
      RealTable table, List<TimedStatement> readers, Trials trials) {
    Map<Set<IndexDefinition>, Double> promise = new LinkedHashMap<>();
    Map<Set<IndexDefinition>, Map<TimedStatement, Double>> proposers = new HashMap<>();
    for (TimedStatement statement : readers) {
      for (TimedVariant variant : statement.variants()) {
        List<TableScan> scans = costlyScans(statement, variant, table);
        Set<String> fixed =
            scans.isEmpty()
                ? Set.of()
                : fixedConditions(table, statement, variant, readers, trials);
        Map<Set<IndexDefinition>, Double> own = new LinkedHashMap<>();
        Map<Set<IndexDefinition>, Double> favourites = new LinkedHashMap<>();
        for (TableScan scan : scans) {
          double ms = statement.calls() * Math.min(statement.bestMs(), variant.msIn(scan));
          Map<Set<IndexDefinition>, Double> offers =
              new ScanCandidates(scan)
                  .propose(fixed, statement.search().kind() == RowSearch.Kind.READS);
          offers.forEach((candidate, part) -> own.merge(candidate, part * ms, Double::sum));
          likeliest(offers, 1)
              .forEach(best -> favourites.merge(best.getKey(), best.getValue() * ms, Double::sum));
        }
        // Where several scans share the time, no one index may show a clear gain.
        List<Map.Entry<Set<IndexDefinition>, Double>> together =
            likeliest(favourites, MOST_TOGETHER);
        if (together.size() > 1) {
          own.put(
              together.stream().flatMap(each -> each.getKey().stream()).collect(Collectors.toSet()),
              together.stream().mapToDouble(Map.Entry::getValue).sum());
        }
        own.forEach(
            (candidate, ms) -> {
              promise.merge(candidate, ms, Double::sum);
              proposers
                  .computeIfAbsent(candidate, first -> new LinkedHashMap<>())
                  .merge(statement, ms, Math::max);
            });
      }
    }
    Map<Set<IndexDefinition>, Map<TimedStatement, Double>> ranked = new LinkedHashMap<>();
    likeliest(promise, promise.size())
        .forEach(
            each -> ranked.put(each.getKey(), proposers.getOrDefault(each.getKey(), Map.of())));
    return ranked;
  }

  private static <T> List<Map.Entry<T, Double>> likeliest(Map<T, Double> promise, int count) {
    return promise.entrySet().stream()
        .sorted(Comparator.comparingDouble(each -> -each.getValue()))
        .limit(count)
        .toList();
  }

  /** A plan for any values cannot use an index whose predicate depends on one. */
  private static Set<String> fixedConditions(
      RealTable table,
      TimedStatement statement,
      TimedVariant variant,
      List<TimedStatement> all,
      Trials trials) {
    try {
      Set<String> fixed =
          conditions(
              table,
              variant.variant().query().values().isEmpty()
                  ? variant.scans()
                  : trials
                      .tables()
                      .scans(
                          trials
                              .session()
                              .plan(
                                  variant
                                      .variant()
                                      .with(Map.of("plan_cache_mode", "force_generic_plan")),
                                  List.of())));
      String shape = statement.given().shape();
      all.stream()
          .filter(other -> other != statement && other.given().shape().equals(shape))
          .forEach(other -> fixed.retainAll(conditions(table, other.original().scans())));
      return fixed;
    } catch (SQLException e) {
      return Set.of();
    }
  }

  private static Set<String> conditions(RealTable table, List<TableScan> scans) {
    return scans.stream()
        .filter(scan -> scan.table().name().equals(table.name()))
        .flatMap(scan -> scan.ownConditions().stream())
        .map(PlanExpression::unqualified)
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** A table's scans count together, since one index may serve them all. */
  private static List<TableScan> costlyScans(
      TimedStatement statement, TimedVariant variant, RealTable table) {
    List<TableScan> scans =
        variant.scansOf(table).stream().filter(scan -> variant.msIn(scan) > 0).toList();
    double ms = scans.stream().mapToDouble(variant::msIn).sum();
    return statement.isSlow() && ms >= LEAST_SHARE * statement.bestMs() ? scans : List.of();
  }

  private static double msAtStake(RealTable table, List<TimedStatement> statements) {
    return statements.stream()
        .mapToDouble(
            statement ->
                statement.calls()
                    * Math.min(
                        statement.bestMs(),
                        statement.variants().stream()
                            .mapToDouble(
                                variant ->
                                    costlyScans(statement, variant, table).stream()
                                        .mapToDouble(variant::msIn)
                                        .sum())
                            .sum()))
        .sum();
  }

  /** Keeps those that save most for each index, and takes back the gains of the others. */
  private List<Recommendation> best(List<Found> found, List<TimedStatement> statements) {
    List<Recommendation> kept = new ArrayList<>();
    int indexes = 0;
    for (Found each :
        found.stream()
            .sorted(
                Comparator.comparingDouble(
                    each -> -each.advice().savedMs() / Math.max(1, each.indexes())))
            .toList()) {
      if (indexes + each.indexes() <= mostIndexes) {
        indexes += each.indexes();
        kept.add(each.advice());
      } else {
        statements.forEach(
            statement ->
                statement.forgo(
                    each.advice(),
                    "An index would help, but is not among the --max-indexes that save most."));
      }
    }
    return kept;
  }

  private static List<String> notes(
      Set<IndexDefinition> set, IndexTrials copy, WriteCost writes, IndexChoice choice) {
    List<String> notes =
        new ArrayList<>(
            List.of(String.format(Locale.ROOT, "Size: %,.1f MB.", copy.bytes(set) / (1 << 20))));
    set.stream().flatMap(index -> writes.notes(index).stream()).distinct().forEach(notes::add);
    if (set.stream().anyMatch(IndexDefinition::holdsValue)) {
      notes.add("It holds a value from the workload, and serves no statement with another.");
    }
    if (copy.fraction() < 1) {
      notes.add(
          String.format(
              Locale.ROOT,
              "Scaled from a sample of %.2g%% of the table, to keep within --max-copy.",
              100 * copy.fraction()));
    }
    String rewritten =
        choice.effects().entrySet().stream()
            .filter(
                each ->
                    each.getValue().rewritten()
                        && !Collections.disjoint(each.getValue().used(), set))
            .map(each -> each.getKey().given().name())
            .collect(Collectors.joining(", "));
    if (!rewritten.isEmpty()) {
      notes.add("Measured with the driver's plan: " + rewritten + ".");
    }
    return notes;
  }

  private static String title(RealTable table, Set<IndexDefinition> set) {
    return Names.quote(table.name())
        + " "
        + set.stream().map(IndexDefinition::sql).sorted().collect(Collectors.joining(" and "));
  }

  private static String script(
      RealTable table, Set<IndexDefinition> set, Function<IndexDefinition, String> sql) {
    return set.stream()
        .map(index -> IndexScript.of(table, index, sql.apply(index)))
        .sorted()
        .collect(Collectors.joining("\n"));
  }
}
