package io.dpsub.cli.advise.index;

import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.cli.advise.statement.TimedStatement;
import io.dpsub.cli.console.Messages;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.trial.RealTable;
import io.dpsub.workbench.trial.TimedVariant;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Chooses one table's indexes for the whole workload: each time the one that saves most for its
 * bytes, as in Extend (Schlosser, Kossmann and Boissier, ICDE 2019). Then it drops those that
 * others have made needless, and merges those that share a prefix.
 */
final class IndexChoice {
  /** One more index to keep up counts for this much, so that a wide one beats two narrow ones. */
  private static final double BYTES_FOR_BEING_THERE = 40;

  /** A whole index may serve statements that the workload lacks, so it wins a close call. */
  private static final double PARTIAL_DISCOUNT = 0.85;

  private static final int MOST_CANDIDATES = 14;
  private static final int MOST_MERGED = 4;

  /** After this part of the time, a candidate must promise that part of the readers' time. */
  private static final double SHARE_FOR_VARIANTS = 0.3;

  private static final double LEAST_HOPE = 0.02;
  private static final double SLOWER_FACTOR = 1.2;
  private static final double SLOWER_MS = 1;

  /** A statement's time with some candidates, and those of them that it owes it to. */
  record Effect(double ms, Set<IndexDefinition> used, boolean rewritten) {}

  private final IndexTrials trials;
  private final RealTable table;
  private final List<TimedStatement> statements;
  private final WriteCost writes;
  private final List<Set<IndexDefinition>> chosen = new ArrayList<>();
  private final Map<Set<IndexDefinition>, String> unmeasured = new LinkedHashMap<>();

  /** These have each candidate's worth when it was last measured. */
  private final Map<Set<IndexDefinition>, Double> open = new LinkedHashMap<>();

  private final Map<Set<IndexDefinition>, Double> harmful = new LinkedHashMap<>();

  /** The least time that the copy has given a statement without any candidate. */
  private final Map<TimedStatement, Double> unaided = new HashMap<>();

  private Map<TimedStatement, Effect> effects;

  IndexChoice(
      IndexTrials trials, RealTable table, List<TimedStatement> statements, WriteCost writes) {
    this.trials = trials;
    this.table = table;
    this.statements = statements;
    this.writes = writes;
    effects = new LinkedHashMap<>();
    statements.forEach(
        statement -> effects.put(statement, new Effect(statement.bestMs(), Set.of(), false)));
  }

  /** What could not be measured, and why. */
  Map<Set<IndexDefinition>, String> unmeasured() {
    return unmeasured;
  }

  /**
   * Whenever it is stopped, what it has chosen by then stands.
   *
   * @param promises for each candidate, the time that it may save each statement that proposed it
   * @param share after this no further candidate is built
   */
  void choose(
      Map<Set<IndexDefinition>, Map<TimedStatement, Double>> promises,
      Allowance share,
      Consumer<Set<IndexDefinition>> building) {
    Allowance leisure = share.share(SHARE_FOR_VARIANTS);
    double stake = statements.stream().mapToDouble(each -> each.calls() * each.bestMs()).sum();
    // The part of each statement's time that the best candidate so far leaves.
    Map<TimedStatement, Double> left = new HashMap<>();
    Map<Set<IndexDefinition>, Double> hopes = new LinkedHashMap<>();
    promises.keySet().forEach(candidate -> hopes.put(candidate, 0.0));
    for (int tried = 0; tried < MOST_CANDIDATES && !hopes.isEmpty(); tried++) {
      hopes.replaceAll(
          (candidate, before) ->
              promises.getOrDefault(candidate, Map.of()).entrySet().stream()
                  .mapToDouble(each -> each.getValue() * left.getOrDefault(each.getKey(), 1.0))
                  .sum());
      Set<IndexDefinition> candidate = greatest(hopes);
      double hope = Objects.requireNonNull(hopes.remove(candidate));
      if (tried > 0 && !share.lasts()) {
        unmeasured.put(candidate, "the budget ran out");
      } else if (tried == 0 || leisure.lasts() || hope >= LEAST_HOPE * stake) {
        building.accept(candidate);
        screen(candidate, left);
      }
    }
    while (!open.isEmpty()) {
      chooseNext();
    }
    chosen.stream().map(Set::copyOf).toList().forEach(each -> replace(each, Set.of()));
    merge(building);
    all().stream()
        .filter(index -> !isUsed(index))
        .forEach(index -> replace(Set.of(index), Set.of()));
  }

  /** Tries one index in place of each two that share a prefix. */
  private void merge(Consumer<Set<IndexDefinition>> building) {
    Set<IndexDefinition> tried = new HashSet<>();
    List<IndexDefinition> indexes =
        chosen.stream().flatMap(Set::stream).collect(Collectors.toCollection(ArrayList::new));
    for (int i = 0; i < indexes.size(); i++) {
      IndexDefinition one = indexes.get(i);
      for (IndexDefinition other : List.copyOf(indexes)) {
        IndexDefinition merged = one.mergedWith(other).orElse(null);
        if (merged != null
            && !one.equals(other)
            && all().containsAll(List.of(one, other))
            && tried.size() < MOST_MERGED
            && tried.add(merged)) {
          building.accept(Set.of(merged));
          if (replace(Set.of(one, other), Set.of(merged))) {
            indexes.add(merged);
          }
        }
      }
    }
  }

  private void screen(Set<IndexDefinition> candidate, Map<TimedStatement, Double> left) {
    try {
      trials.add(candidate);
      effects(candidate)
          .forEach(
              (statement, effect) ->
                  left.merge(statement, effect.ms() / statement.bestMs(), Math::min));
      open.put(candidate, worth(candidate));
    } catch (SQLException e) {
      // The server refuses, say, an expression that is not immutable, or a type without an order.
      if (!String.valueOf(e.getSQLState()).matches("(42|0A|22|54).*")
          || "42501".equals(e.getSQLState())) {
        unmeasured.put(candidate, Messages.ofTrial(e));
      }
    }
  }

  private static Set<IndexDefinition> greatest(Map<Set<IndexDefinition>, Double> values) {
    return Collections.max(values.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  /** The gains of each chosen set. A statement that uses several has them credited in turn. */
  Map<Set<IndexDefinition>, List<Recommendation.Gain>> gains() {
    Map<Set<IndexDefinition>, List<Recommendation.Gain>> gains = new LinkedHashMap<>();
    effects.forEach(
        (statement, effect) -> {
          List<Set<IndexDefinition>> owed =
              chosen.stream().filter(set -> !Collections.disjoint(set, effect.used())).toList();
          double before = toBeat(statement);
          for (int i = 0; i < owed.size(); i++) {
            double after =
                i == owed.size() - 1
                    ? effect.ms()
                    : Math.min(
                        before, Math.max(effect.ms(), msWith(statement, owed.subList(0, i + 1))));
            if (after < before) {
              gains
                  .computeIfAbsent(owed.get(i), set -> new ArrayList<>())
                  .add(statement.gain(before, after));
            }
            before = after;
          }
        });
    return gains;
  }

  Map<TimedStatement, Effect> effects() {
    return effects;
  }

  Set<IndexDefinition> all() {
    return union(chosen);
  }

  private double worth(Set<IndexDefinition> candidate) throws SQLException {
    return (candidate.stream().allMatch(index -> index.predicate().isEmpty())
            ? 1
            : PARTIAL_DISCOUNT)
        * saving(candidate)
        / (trials.bytes(candidate) + BYTES_FOR_BEING_THERE * (1 + table.rows()) * candidate.size());
  }

  /**
   * Others' being chosen seldom raises a candidate's worth, so only the leader's is measured anew.
   */
  private void chooseNext() {
    Set<IndexDefinition> best = greatest(open);
    open.remove(best);
    try {
      double worth = worth(best);
      if (worth <= 0) {
        return;
      }
      if (open.values().stream().anyMatch(other -> other > worth)) {
        open.put(best, worth);
        return;
      }
      recheck(with(best));
      if (worth(best) <= 0) {
        return;
      }
      if (isSlower(with(best))) {
        harmful.put(best, worth);
        return;
      }
      Set<IndexDefinition> needed = remedies(best);
      effects = effects(with(best));
      join(
          needed,
          best.stream()
              .filter(index -> !all().contains(index))
              .filter(this::isUsed)
              .collect(Collectors.toSet()));
      // The statement that one of them would slow down may now have a better index.
      open.putAll(harmful);
      harmful.clear();
    } catch (SQLException e) {
      unmeasured.put(best, Messages.ofTrial(e));
    }
  }

  /** The chosen ones without which a candidate would slow a statement down. */
  private Set<IndexDefinition> remedies(Set<IndexDefinition> candidate) throws SQLException {
    Set<IndexDefinition> remedies = new HashSet<>();
    if (isSlower(candidate)) {
      for (Set<IndexDefinition> each : chosen) {
        if (isSlower(union(List.of(without(each), candidate)))) {
          remedies.addAll(each);
        }
      }
    }
    return remedies;
  }

  /**
   * Chooses indexes as one entry with some earlier ones, so that --max-indexes cannot part them.
   */
  private void join(Set<IndexDefinition> earlier, Set<IndexDefinition> added) {
    List<Set<IndexDefinition>> joined =
        chosen.stream().filter(set -> !Collections.disjoint(set, earlier)).toList();
    int place = joined.isEmpty() ? chosen.size() : chosen.indexOf(joined.get(0));
    chosen.removeAll(joined);
    chosen.add(place, union(List.of(union(joined), added)));
  }

  /** Puts fewer indexes in the place of some chosen ones, unless a statement would miss those. */
  private boolean replace(Set<IndexDefinition> old, Set<IndexDefinition> fewer) {
    try {
      trials.add(fewer);
      Set<IndexDefinition> indexes = union(List.of(without(old), fewer));
      recheck(indexes);
      Map<TimedStatement, Effect> then = effects(indexes);
      if (then.entrySet().stream()
              .anyMatch(
                  each ->
                      each.getKey()
                          .isWorthAnIndex(ms(each.getKey(), each.getValue()), now(each.getKey())))
          || isSlower(indexes)) {
        return false;
      }
      join(old, fewer);
      chosen.forEach(set -> set.retainAll(indexes));
      effects = then;
      return true;
    } catch (SQLException e) {
      // They were worth choosing, and nothing has shown otherwise.
      return false;
    }
  }

  /** Before a decision between the chosen ones and these. */
  private void recheck(Set<IndexDefinition> indexes) throws SQLException {
    for (TimedStatement statement : statements) {
      effect(statement, indexes);
      for (TimedVariant reader : statement.variants()) {
        trials.recheck(reader, all(), indexes);
      }
    }
    effects = effects(all());
  }

  /** What it adds to the chosen ones, less its cost to writes. */
  private double saving(Set<IndexDefinition> candidate) throws SQLException {
    double saved = 0;
    for (Map.Entry<TimedStatement, Effect> each : effects(with(candidate)).entrySet()) {
      double now = now(each.getKey());
      double then = ms(each.getKey(), each.getValue());
      saved +=
          each.getKey().isWorthAnIndex(now, then) || TimedStatement.isClearGain(then, now)
              ? each.getKey().calls() * (now - then)
              : 0;
    }
    return saved - candidate.stream().mapToDouble(writes::msOverWorkload).sum();
  }

  private boolean isSlower(Set<IndexDefinition> indexes) throws SQLException {
    for (TimedStatement statement : statements) {
      for (TimedVariant reader : statement.variants()) {
        Set<IndexDefinition> used = trials.used(reader, indexes);
        if (!used.isEmpty() && reader.finished() && isSlower(reader, used)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Than it is on the copy, or on the table if the copy takes far longer. */
  private boolean isSlower(TimedVariant reader, Set<IndexDefinition> used) throws SQLException {
    if (trials.ms(reader, used, reader.ms()) <= reader.ms() / 2 + SLOWER_MS) {
      return false;
    }
    double patience = 4 * reader.ms();
    if (Double.isInfinite(trials.ms(reader, Set.of(), patience))) {
      return trials.ms(reader, used, reader.ms()) > SLOWER_FACTOR * reader.ms() + SLOWER_MS;
    }
    trials.recheck(reader, Set.of(), used);
    double without = trials.ms(reader, Set.of(), patience);
    return trials.ms(reader, used, without) > SLOWER_FACTOR * without + SLOWER_MS;
  }

  private Map<TimedStatement, Effect> effects(Set<IndexDefinition> indexes) throws SQLException {
    Map<TimedStatement, Effect> all = new LinkedHashMap<>();
    for (TimedStatement statement : statements) {
      all.put(statement, effect(statement, indexes));
    }
    return all;
  }

  /** A gain counts only if the copy does not show it without the candidates too. */
  private Effect effect(TimedStatement statement, Set<IndexDefinition> indexes)
      throws SQLException {
    double toBeat = statement.bestMs();
    Effect best = new Effect(toBeat, Set.of(), false);
    for (TimedVariant reader :
        statement.isSlow() ? statement.variants() : List.<TimedVariant>of()) {
      Set<IndexDefinition> used = trials.used(reader, indexes);
      double checks = statement.checksMs(reader);
      double ms = used.isEmpty() ? toBeat : checks + trials.ms(reader, used, toBeat);
      if (TimedStatement.isClearGain(best.ms(), ms)) {
        double without = checks + trials.ms(reader, Set.of(), toBeat);
        unaided.merge(statement, without, Math::min);
        if (TimedStatement.isClearGain(without, ms)) {
          best = new Effect(ms, used, !reader.equals(statement.original()));
        }
      }
    }
    return best;
  }

  private double msWith(TimedStatement statement, List<Set<IndexDefinition>> sets) {
    try {
      return effect(statement, union(sets)).ms();
    } catch (SQLException e) {
      return statement.bestMs();
    }
  }

  private boolean isUsed(IndexDefinition index) {
    return effects.values().stream().anyMatch(effect -> effect.used().contains(index));
  }

  private double now(TimedStatement statement) {
    return ms(statement, Objects.requireNonNull(effects.get(statement)));
  }

  private double ms(TimedStatement statement, Effect effect) {
    return Math.min(toBeat(statement), effect.ms());
  }

  private double toBeat(TimedStatement statement) {
    return Math.min(statement.bestMs(), unaided.getOrDefault(statement, Double.MAX_VALUE));
  }

  private Set<IndexDefinition> with(Set<IndexDefinition> candidate) {
    return union(List.of(all(), candidate));
  }

  private Set<IndexDefinition> without(Set<IndexDefinition> some) {
    Set<IndexDefinition> rest = all();
    rest.removeAll(some);
    return rest;
  }

  private static Set<IndexDefinition> union(List<Set<IndexDefinition>> sets) {
    return sets.stream().flatMap(Set::stream).collect(Collectors.toCollection(HashSet::new));
  }
}
