package io.dpsub.optimizer;

import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.Plan;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.plan.planner.Strategy;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Setting;
import io.dpsub.stats.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses the few recipes that are worth measuring. The estimates only decide which go first. */
final class Proposals {
  /** By default the server searches no larger joins than this. */
  private static final int COLLAPSE_LIMIT = 8;

  /** By default the server gives no workers to a smaller table. */
  private static final int PARALLEL_PAGES = 1024;

  private static final int MOST_REWRITES = 5;
  private static final int MOST_FIRST = 6;
  private static final int AS_WRITTEN_AFTER = 3;

  /** Unmeasured, a rule must promise this factor. */
  private static final double LARGE_GAIN = 4;

  private static final double LARGE_SAVING_MICROS = 5000;

  /** The share of the time that grouping must promise to save if it is to be measured first. */
  private static final double CLEAR_SAVING = 0.2;

  private final Understanding understood;

  Proposals(Understanding understood) {
    this.understood = understood;
  }

  List<Recipe> ranked(PlanInputs inputs) {
    if (!(understood instanceof Understanding.Whole whole)) {
      return settingsOnly();
    }
    Stage written = whole.written();
    JoinPlanner planner = written.planner(inputs);
    List<Plan> plans = written.hasOrderToChoose() ? planner.candidates() : List.of(planner.best());
    List<Recipe> orders = new ArrayList<>();
    if (written.hasOrderToChoose()) {
      plans.forEach(plan -> orders.add(written.recipe(plan)));
      if (mayGetWorkers(understood)) {
        // The estimates take pages for cached. The server does not, and would scan all the same.
        orders.add(1, orders.get(0).with(Setting.CHEAP_LOOKUPS));
      }
      // Whoever wrote it may have known what the statistics do not.
      orders.add(
          Math.min(AS_WRITTEN_AFTER, orders.size()),
          written.recipe(written.planner(inputs.withStrategy(Strategy.NONE)).best()));
    }
    List<Recipe> gainful = new ArrayList<>();
    List<Recipe> doubtful = new ArrayList<>();
    PricedText unchanged = new PricedText(written, plans.get(0));
    RuleSearch rules = new RuleSearch(whole.rules(), inputs);
    List<PricedText> rewrites = rewrites(rules, unchanged);
    for (PricedText rewrite : rewrites) {
      Recipe unordered = rewrite.stage().recipe();
      if (gainful.size() < MOST_FIRST && rewrite.cost() < unchanged.cost()) {
        // What a rule adds is often misestimated by the server, which then loops over it.
        gainful.addAll(
            List.of(rewrite.bestRecipe(), unordered.with(Setting.NO_NESTED_LOOPS), unordered));
      } else {
        doubtful.add(unordered);
      }
    }
    Groupings search = new Groupings(whole, inputs);
    List<Groupings.Grouped> grouped = search.of(written, planner, plans.get(0), Integer.MAX_VALUE);
    for (PricedText opened : rewrites) {
      if (grouped.isEmpty() && opened.opensWay()) {
        Stage stage = opened.stage();
        grouped = search.of(stage, stage.planner(inputs), opened.plan(), Integer.MAX_VALUE);
      }
    }
    List<Recipe> groupings = grouped.stream().map(Groupings.Grouped::recipe).toList();
    boolean groupsFirst =
        grouped.stream().anyMatch(each -> each.saving() > unchanged.cost() * CLEAR_SAVING);
    List<Recipe> joins =
        (groupsFirst ? inTurns(groupings, orders) : inTurns(orders, groupings)).toList();
    List<Recipe> others = inTurns(settingsOnly(), doubtful).toList();
    return distinct(
        Stream.concat(
            unpriced(rules, rewrites), inTurns(gainful, inTurns(joins, others).toList())));
  }

  Optional<Recipe> best(PlanInputs inputs) {
    if (!(understood instanceof Understanding.Whole whole)) {
      return Optional.empty();
    }
    JoinPlanner planner = whole.written().planner(inputs);
    PricedText written = new PricedText(whole.written(), planner.best());
    return rewrites(new RuleSearch(whole.rules(), inputs), written).stream()
        .filter(rewrite -> written.cost() - rewrite.cost() > largeSaving(written))
        .findFirst()
        .map(PricedText::bestRecipe)
        .or(
            () ->
                new Groupings(whole, inputs)
                    .saving(largeSaving(written), written.stage(), planner, written.plan()))
        .or(() -> Optional.of(written.bestRecipe()).filter(recipe -> !recipe.orders().isEmpty()));
  }

  /** What a rule must promise to save if it is to run unmeasured. */
  private static double largeSaving(PricedText written) {
    return written.cost() - (written.cost() - LARGE_SAVING_MICROS) / LARGE_GAIN;
  }

  List<Recipe> all(PlanInputs inputs) {
    Stream<Recipe> alone =
        understood.next(List.of()).stream()
            .map(step -> Recipe.NATIVE.withSteps(List.of(step)).with(Setting.NO_JIT));
    return distinct(Stream.concat(alone, ranked(inputs).stream()));
  }

  /** The cheapest first, and the cheapest of each rule among them however dear it looks. */
  private static List<PricedText> rewrites(RuleSearch rules, PricedText written) {
    List<PricedText> kept = new ArrayList<>();
    Set<List<String>> kinds = new HashSet<>();

    for (PricedText rewrite : rules.from(written)) {
      if (kinds.add(rewrite.stage().recipe().rules())
          || rewrite.opensWay()
          || kept.size() < MOST_REWRITES) {
        kept.add(rewrite);
      }
    }
    return kept;
  }

  /**
   * The estimates see little of what removed work saves, and nothing of stopping early or of what
   * the server believes.
   */
  private Stream<Recipe> unpriced(RuleSearch rules, List<PricedText> rewrites) {
    List<Recipe> first = new ArrayList<>();
    rules
        .leanest()
        .map(text -> text.stage().recipe())
        .ifPresent(
            lean -> {
              first.add(lean);
              if (takesFirstRows(understood)) {
                first.add(lean.with(Setting.NO_SORT));
              }
            });
    for (Rule rule : ((Understanding.Whole) understood).rules()) {
      rule.unpriced(
              rewrites.stream()
                  .map(text -> text.stage().recipe())
                  .filter(recipe -> recipe.rules().contains(rule.name())))
          .ifPresent(first::add);
    }
    return first.stream();
  }

  /** Whether it sorts, and then cuts. */
  static boolean takesFirstRows(Understanding understood) {
    return understood instanceof Understanding.Whole whole
        && whole.written().statement().selects().stream()
            .anyMatch(
                select -> !select.orderBy().isEmpty() && select.syntax().limitCount() != null);
  }

  static boolean mayGetWorkers(Understanding understood) {
    return understood.catalog().tables().stream()
        .anyMatch(table -> table.pages() >= PARALLEL_PAGES);
  }

  private List<Recipe> settingsOnly() {
    int tables = understood.tables();
    List<Setting> settings = new ArrayList<>();
    if (understood.catalog().tables().stream().anyMatch(Table::foreignPartitions)) {
      settings.add(Setting.PARTITIONWISE);
    }
    if (tables > COLLAPSE_LIMIT) {
      settings.add(Setting.WIDE_JOIN_SEARCH);
    }
    if (tables > 1) {
      settings.add(Setting.NO_NESTED_LOOPS);
    }
    if (understood.query().markers().length > 0) {
      settings.add(Setting.CUSTOM_PLAN);
    }
    if (takesFirstRows(understood)) {
      settings.add(Setting.NO_SORT);
    }
    settings.addAll(List.of(Setting.NO_JIT, Setting.CHEAP_LOOKUPS));
    if (tables > 2) {
      settings.add(Setting.NO_MERGE_JOINS);
    }
    if (mayGetWorkers(understood)) {
      settings.add(Setting.NO_WORKERS);
    }
    return settings.stream().map(setting -> Recipe.NATIVE.with(setting, Setting.NO_JIT)).toList();
  }

  private static Stream<Recipe> inTurns(List<Recipe> first, List<Recipe> second) {
    return IntStream.range(0, Math.max(first.size(), second.size()))
        .boxed()
        .flatMap(
            i -> Stream.concat(first.stream().skip(i).limit(1), second.stream().skip(i).limit(1)));
  }

  static List<Recipe> distinct(Stream<Recipe> recipes) {
    Set<Object> effects = new HashSet<>();
    return recipes.filter(recipe -> effects.add(recipe.effect())).toList();
  }
}
