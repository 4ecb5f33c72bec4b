package io.dpsub.optimizer;

import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Site;
import io.dpsub.rewrite.Step;
import io.dpsub.rewrite.rules.UseProjection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds a bounded number of promising ways to apply rules to a text: each rule wherever it can go,
 * the same again from the texts that open the way for other rules, each site alone, and further
 * rules on whichever the estimates like best. The rules that only remove work go along with all but
 * the single sites.
 */
final class RuleSearch {
  private static final int MOST_SINGLE_STEPS = 6;
  private static final int MOST_STEPS = 12;
  private static final int MOST_ROUNDS = 3;

  /** Each text is bound and planned anew, so the search ends after this many characters of them. */
  private static final int MOST_CHARACTERS = 60_000;

  /** A further round must start from a text that is this much cheaper. */
  private static final double LEAST_GAIN = 1.2;

  private final List<Rule> rules;
  private final PlanInputs inputs;
  private final Set<List<Step>> expanded = new HashSet<>();
  private Optional<PricedText> leanest = Optional.empty();
  private int charactersLeft = MOST_CHARACTERS;

  RuleSearch(List<Rule> rules, PlanInputs inputs) {
    this.rules = rules;
    this.inputs = inputs;
  }

  /** The cheapest first. */
  List<PricedText> from(PricedText start) {
    Map<String, PricedText> found = new LinkedHashMap<>();
    Consumer<Derivation> price =
        each ->
            found.computeIfAbsent(
                each.statement().text().body(),
                text ->
                    Stage.of(each)
                        .map(stage -> PricedText.of(stage, inputs, opensWay(each)))
                        .orElse(null));
    Derivation written = start.stage().derivation();
    Derivation lean = lean(written);
    if (!lean.steps().isEmpty()) {
      price.accept(lean);
    }
    eachRuleEverywhere(lean).forEach(price);
    leanest =
        found.values().stream()
            .filter(this::isLean)
            .max(Comparator.comparingInt(text -> text.stage().derivation().steps().size()));
    for (PricedText opened : List.copyOf(found.values())) {
      if (opened.opensWay()) {
        eachRuleEverywhere(opened.stage().derivation()).forEach(price);
      }
    }
    oneStepFrom(written).forEach(price);
    // Any rule may have brought an aggregate and a table with a projection together.
    if (written.statement().catalog().tables().stream()
        .anyMatch(table -> !table.projections().isEmpty())) {
      for (PricedText each : List.copyOf(found.values())) {
        rules.stream()
            .filter(UseProjection.class::isInstance)
            .forEach(rule -> everywhere(each.stage().derivation(), rule).ifPresent(price));
      }
    }
    PricedText from = start;
    for (int round = 1; round < MOST_ROUNDS; round++) {
      PricedText best =
          found.values().stream().min(Comparator.comparingDouble(PricedText::cost)).orElse(from);
      if (best.cost() * LEAST_GAIN >= from.cost()) {
        break;
      }
      from = best;
      eachRuleEverywhere(from.stage().derivation()).forEach(price);
    }
    return found.values().stream().sorted(Comparator.comparingDouble(PricedText::cost)).toList();
  }

  /** Whether a text comes from one rule that opens the way for others, at all of its sites. */
  private boolean opensWay(Derivation text) {
    List<Rule> used = used(text).filter(rule -> !rule.removesWork()).toList();
    return used.isEmpty()
        ? used(text).anyMatch(Rule::opensWay)
        : used.size() == 1 && used.get(0).opensWay() && sites(text, used.get(0), 1).isEmpty();
  }

  /**
   * Of the last search, the text from which most work was removed, by rules that only do that or
   * open the way.
   */
  Optional<PricedText> leanest() {
    return leanest;
  }

  private boolean isLean(PricedText text) {
    Derivation steps = text.stage().derivation();
    return used(steps).anyMatch(Rule::removesWork)
        && (text.opensWay() || used(steps).allMatch(Rule::removesWork));
  }

  private Stream<Rule> used(Derivation text) {
    return rules.stream()
        .filter(rule -> text.steps().stream().anyMatch(step -> step.rule().equals(rule.name())));
  }

  /** One removal can allow another. */
  private Derivation lean(Derivation start) {
    return rules.stream()
        .filter(Rule::removesWork)
        .flatMap(rule -> everywhere(start, rule).stream())
        .findFirst()
        .map(this::lean)
        .orElse(start);
  }

  private List<Site> sites(Derivation text, Rule rule, int most) {
    return text.promisingSites(rule.knowing(text.values(inputs.parameters())), most);
  }

  /** Nothing for a text that has been through this before. */
  private List<Derivation> eachRuleEverywhere(Derivation start) {
    return expanded.add(start.steps())
        ? rules.stream()
            .filter(rule -> !rule.removesWork())
            .flatMap(rule -> everywhere(start, rule).stream())
            .map(this::lean)
            .toList()
        : List.of();
  }

  /** The rules take turns, so that one with many sites leaves room for the others. */
  List<Derivation> oneStepFrom(Derivation start) {
    List<List<Site>> sites =
        rules.stream().map(rule -> sites(start, rule, MOST_SINGLE_STEPS)).toList();
    return IntStream.range(0, MOST_SINGLE_STEPS)
        .boxed()
        .flatMap(number -> sites.stream().flatMap(each -> each.stream().skip(number).limit(1)))
        .flatMap(site -> step(start, site).stream())
        .limit(MOST_SINGLE_STEPS)
        .toList();
  }

  private Optional<Derivation> everywhere(Derivation start, Rule rule) {
    return sites(start, rule, 1).stream()
        .flatMap(site -> step(start, site).stream())
        .findFirst()
        .map(next -> everywhere(next, rule).orElse(next));
  }

  private Optional<Derivation> step(Derivation from, Site site) {
    if (from.steps().size() >= MOST_STEPS || charactersLeft < 0) {
      return Optional.empty();
    }
    charactersLeft -= from.statement().text().body().length();
    return from.after(site);
  }
}
