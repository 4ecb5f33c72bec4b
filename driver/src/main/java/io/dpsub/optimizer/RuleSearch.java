package io.dpsub.optimizer;

import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Site;
import io.dpsub.rewrite.Step;
import io.dpsub.rewrite.rules.AggregateFirst;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds a bounded number of promising ways to apply rules to a text: each rule wherever it can go,
 * each site alone, and then the same again from whichever text the estimates like best.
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
  private int charactersLeft = MOST_CHARACTERS;

  RuleSearch(List<Rule> rules) {
    // Groups have a search of their own.
    this.rules = rules.stream().filter(rule -> !(rule instanceof AggregateFirst)).toList();
  }

  /** The cheapest first. */
  List<PricedText> from(PricedText start, PlanInputs inputs) {
    Map<String, PricedText> found = new LinkedHashMap<>();
    PricedText from = start;
    for (int round = 0; round < MOST_ROUNDS; round++) {
      Derivation derivation = from.stage().derivation();
      List<Derivation> next = new ArrayList<>();
      rules.forEach(rule -> everywhere(derivation, rule).ifPresent(next::add));
      next.addAll(round == 0 ? oneStepFrom(derivation) : List.of());
      for (Derivation each : next) {
        String text = each.statement().text().body();
        if (!found.containsKey(text)) {
          Stage.of(each).ifPresent(stage -> found.put(text, PricedText.of(stage, inputs)));
        }
      }
      PricedText best =
          found.values().stream().min(Comparator.comparingDouble(PricedText::cost)).orElse(from);
      if (best.cost() * LEAST_GAIN >= from.cost()) {
        break;
      }
      from = best;
    }
    return found.values().stream().sorted(Comparator.comparingDouble(PricedText::cost)).toList();
  }

  /** The rules take turns, so that one with many sites leaves room for the others. */
  List<Derivation> oneStepFrom(Derivation start) {
    List<List<Site>> sites = rules.stream().map(start::sites).toList();
    List<Derivation> found = new ArrayList<>();
    int most = sites.stream().mapToInt(List::size).max().orElse(0);
    for (int number = 0; number < most; number++) {
      for (int rule = 0; rule < rules.size() && found.size() < MOST_SINGLE_STEPS; rule++) {
        step(start, rules.get(rule), sites.get(rule), number).ifPresent(found::add);
      }
    }
    return found;
  }

  private Optional<Derivation> everywhere(Derivation start, Rule rule) {
    List<Site> sites = start.sites(rule);
    return IntStream.range(0, sites.size())
        .boxed()
        .flatMap(number -> step(start, rule, sites, number).stream())
        .findFirst()
        .map(next -> everywhere(next, rule).orElse(next));
  }

  private Optional<Derivation> step(Derivation from, Rule rule, List<Site> sites, int number) {
    if (number >= sites.size()
        || !sites.get(number).promising()
        || from.steps().size() >= MOST_STEPS
        || charactersLeft < 0) {
      return Optional.empty();
    }
    charactersLeft -= from.statement().text().body().length();
    return from.after(new Step(rule.name(), number), sites.get(number));
  }
}
