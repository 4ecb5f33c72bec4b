package io.dpsub.cli.advise.index;

import io.dpsub.cli.advise.index.KeyUse.Use;
import io.dpsub.workbench.trial.PlanExpression;
import io.dpsub.workbench.trial.PlanStep;
import io.dpsub.workbench.trial.RealTable;
import io.dpsub.workbench.trial.TableScan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The indexes that might spare one scan its work. Each set in the result is of use only as a whole.
 */
final class ScanCandidates {
  private static final int MOST_KEYS = 4;
  private static final int MOST_OF_A_KIND = 3;
  private static final int MOST_INCLUDED_BYTES = 100;
  private static final double LEAST_PROMISE = 0.1;

  /** With no more rows for each value, a first key needs no second. */
  private static final int FEW_ROWS = 50;

  /** A literal for a column with more values than this is unlikely to be the same next time. */
  private static final int FEW_VALUES = 8;

  /** From this many rows on, it may pay to leave the table unread. */
  private static final int MANY_ROWS = 1000;

  private static final Pattern DIRECTION =
      Pattern.compile("(?s)(.*?)((?: DESC)?(?: NULLS (?:FIRST|LAST))?)");
  private static final Pattern EXTREME = Pattern.compile("(?s)(?:PARTIAL )?(?:min|max)\\((.*)\\)");

  private final TableScan scan;
  private final RealTable table;
  private final List<KeyUse> uses;
  private final Map<Set<IndexDefinition>, Double> offers = new LinkedHashMap<>();

  ScanCandidates(TableScan scan) {
    this(scan, scan.step().conditions());
  }

  private ScanCandidates(TableScan scan, List<PlanExpression> conditions) {
    this.scan = scan;
    table = scan.table();
    uses =
        conditions.stream()
            .flatMap(condition -> KeyUse.of(condition, scan).stream())
            .sorted(Comparator.comparingDouble(use -> -distinct(use.key())))
            .toList();
  }

  /**
   * Each with a guess at the part of the time that it saves, which decides only what is tried.
   *
   * @param fixed the conditions, without the table's name, that hold in every run and in a generic
   *     plan
   * @param readsOnly whether an index alone could answer the statement
   */
  Map<Set<IndexDefinition>, Double> propose(Set<String> fixed, boolean readsOnly) {
    List<String> equal = keys(Use.EQUAL).limit(MOST_KEYS - 1).toList();
    List<String> sought = Stream.concat(equal.stream(), keys(Use.LISTED)).limit(MOST_KEYS).toList();
    List<String> range = keys(Use.RANGE).limit(1).toList();
    List<String> order = order().stream().filter(key -> !equal.contains(key)).toList();
    List<String> search = joined(sought, range);
    IndexDefinition filtering =
        IndexDefinition.on(search.isEmpty() ? keys(Use.FLAG).limit(MOST_KEYS).toList() : search);
    List<String> probed = keys(Use.JOIN).limit(2).toList();
    double wasted = scan.wastedShare();
    double alone = probed.isEmpty() ? wasted : wasted / 3;
    double unread = readsOnly && scan.step().rows() >= MANY_ROWS ? 0.5 : 0;

    if (!order.isEmpty()) {
      IndexDefinition sorting = IndexDefinition.on(joined(equal, order));
      offer(sorting, 1);
      partial(sorting, fixed).ifPresent(index -> offer(index, 0.7));
    }
    offer(filtering, alone);
    if (!equal.isEmpty() && table.rows() <= FEW_ROWS * distinct(equal.get(0))) {
      offer(IndexDefinition.on(equal.subList(0, 1)), alone);
    }
    keys(Use.RANGE)
        .skip(1)
        .limit(1)
        .forEach(key -> offer(IndexDefinition.on(joined(sought, List.of(key))), alone / 2));
    partial(filtering, fixed).ifPresent(index -> offer(index, alone / 2));
    keys(Use.GIN)
        .forEach(
            key -> offer(new IndexDefinition(true, List.of(key), List.of(), List.of()), wasted));
    alternatives().forEach(set -> offer(set, wasted));
    if (probed.isEmpty()) {
      covering(filtering)
          .ifPresent(
              index -> offer(index, scan.step().rows() < table.rows() / 2 ? unread : unread / 4));
      // Another join order could look rows up here, in place of reading them all.
      joinKeys()
          .forEach(
              key ->
                  offer(
                      IndexDefinition.on(joined(List.of(key), equal)),
                      scan.step().rows() >= MANY_ROWS ? 0.6 : 0.2));
    } else {
      IndexDefinition probing = IndexDefinition.on(joined(probed, search));
      offer(probing, wasted);
      covering(probing).ifPresent(index -> offer(index, unread));
    }
    return offers;
  }

  private void offer(IndexDefinition index, double promise) {
    offer(Set.of(index), promise);
  }

  private void offer(Set<IndexDefinition> set, double promise) {
    Set<IndexDefinition> fresh =
        set.stream()
            .filter(index -> !index.keys().isEmpty() && !index.repeats(table))
            .collect(Collectors.toSet());
    if (!fresh.isEmpty() && promise >= LEAST_PROMISE) {
      offers.merge(fresh, promise, Math::max);
    }
  }

  /** An OR needs an index for each of its arms. */
  private Stream<Set<IndexDefinition>> alternatives() {
    return scan.step().conditions().stream()
        .map(condition -> condition.terms("OR"))
        .filter(arms -> arms.size() > 1)
        .map(
            arms ->
                arms.stream()
                    .map(arm -> new ScanCandidates(scan, arm.terms("AND")).narrowest())
                    .collect(Collectors.toSet()))
        .filter(
            set ->
                set.size() <= MOST_OF_A_KIND
                    && set.stream().noneMatch(index -> index.keys().isEmpty()));
  }

  private IndexDefinition narrowest() {
    return uses.stream()
        .min(Comparator.comparing(KeyUse::use))
        .map(
            use ->
                new IndexDefinition(use.use() == Use.GIN, List.of(use.key()), List.of(), List.of()))
        .orElse(IndexDefinition.on(List.of()));
  }

  /** Moves the conditions that never change from the keys into a predicate. */
  private Optional<IndexDefinition> partial(IndexDefinition full, Set<String> fixed) {
    List<PlanExpression> constant =
        scan.ownConditions().stream()
            .filter(condition -> fixed.contains(condition.unqualified()))
            .filter(
                condition ->
                    !condition.holdsValue()
                        || scan.columnsIn(condition)
                            .allMatch(column -> distinct(column) <= FEW_VALUES))
            .toList();
    List<PlanExpression> valueless =
        constant.stream().filter(condition -> !condition.holdsValue()).toList();
    List<PlanExpression> predicate = valueless.isEmpty() ? constant : valueless;
    List<String> keys = new ArrayList<>(full.keys());
    uses.stream()
        .filter(use -> use.use() != Use.RANGE && predicate.contains(use.condition()))
        .forEach(use -> keys.remove(use.key()));
    return predicate.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new IndexDefinition(
                false,
                keys.isEmpty() ? scan.columnsIn(predicate.get(0)).limit(1).toList() : keys,
                List.of(),
                predicate.stream()
                    .map(
                        condition ->
                            condition.terms("OR").size() > 1
                                ? "(" + condition.unqualified() + ")"
                                : condition.unqualified())
                    .toList()));
  }

  private Optional<IndexDefinition> covering(IndexDefinition index) {
    List<String> others =
        scan.neededColumns()
            .filter(
                column ->
                    index.keys().stream()
                        .noneMatch(key -> key.equals(column) || key.startsWith(column + " ")))
            .toList();
    double bytes =
        others.stream()
            .flatMap(name -> table.column(name).stream())
            .mapToDouble(RealTable.Field::width)
            .sum();
    return others.isEmpty()
            || bytes > MOST_INCLUDED_BYTES
            || others.size() + index.keys().size() >= table.columns().size()
            || others.stream()
                .flatMap(name -> table.column(name).stream())
                .anyMatch(RealTable.Field::unbounded)
        ? Optional.empty()
        : Optional.of(new IndexDefinition(false, index.keys(), others, List.of()));
  }

  /** From anywhere in the plan, since another join order may come to the table from there. */
  private Stream<String> joinKeys() {
    return scan.plan().steps().stream()
        .flatMap(step -> step.conditions().stream())
        .flatMap(condition -> condition.terms("OR").stream())
        .flatMap(condition -> KeyUse.of(condition, scan).stream())
        .filter(use -> use.use() == Use.JOIN)
        .map(KeyUse::key)
        .distinct()
        .sorted(Comparator.comparingDouble(key -> -distinct(key)))
        .limit(MOST_OF_A_KIND);
  }

  /** The order in which the first few rows are wanted, if only they are. */
  private List<String> order() {
    List<PlanStep> above = scan.step().ancestors().toList();
    int limit = above.stream().map(PlanStep::type).toList().lastIndexOf("Limit");
    for (int i = limit - 1; i >= 0; i--) {
      List<PlanExpression> sorted = above.get(i).expressions("Sort Key").toList();
      // The server extends a DISTINCT's order by all its other columns.
      List<String> keys =
          sorted.stream()
              .limit(sorted.size() > MOST_OF_A_KIND ? 1 : MOST_OF_A_KIND)
              .map(this::sortKey)
              .takeWhile(Optional::isPresent)
              .flatMap(Optional::stream)
              .toList();
      if (!keys.isEmpty()) {
        return keys.stream().allMatch(key -> key.endsWith(" DESC"))
            ? keys.stream().map(key -> key.replaceFirst(" DESC$", "")).toList()
            : keys;
      }
    }
    Optional<RealTable.Existing> walked =
        table.indexes().stream()
            .filter(index -> index.name().equals(scan.step().text("Index Name")))
            .findFirst();
    if (limit >= 0 && walked.isPresent()) {
      return walked.get().keys();
    }
    return above.stream()
        .filter(step -> step.type().equals("Aggregate"))
        .flatMap(
            step ->
                step.expressions("Output")
                    .filter(output -> scan.aliases().containsAll(output.aliases())))
        .map(output -> EXTREME.matcher(output.unqualified()))
        .filter(Matcher::matches)
        .map(extreme -> extreme.group(1))
        .filter(column -> table.column(column).isPresent())
        .limit(1)
        .toList();
  }

  private Optional<String> sortKey(PlanExpression key) {
    Matcher parts = DIRECTION.matcher(key.text());
    return parts.matches()
        ? KeyUse.key(PlanExpression.of(parts.group(1)).bare(), scan)
            .map(text -> text + parts.group(2))
        : Optional.empty();
  }

  /** The most selective first. */
  private Stream<String> keys(Use kind) {
    return uses.stream().filter(use -> use.use() == kind).map(KeyUse::key).distinct();
  }

  private double distinct(String key) {
    return table.column(key).map(RealTable.Field::distinct).orElse(Math.sqrt(table.rows()));
  }

  private static List<String> joined(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
