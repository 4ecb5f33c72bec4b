package io.dpsub.optimizer;

import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Site;
import io.dpsub.rewrite.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Finds a bounded number of promising ways to apply rules to a text. */
record RuleSearch(List<Rule> rules) {
  private static final int MOST_SINGLE_STEPS = 8;
  private static final int MOST_STEPS = 12;

  /** Each step binds the whole text again. */
  private static final int LONGEST_TEXT = 100_000;

  /** Each promising site alone, all of each rule's sites together, and all rules together. */
  List<Derivation> from(Derivation start) {
    Map<List<Step>, Derivation> found = new LinkedHashMap<>();
    Derivation combined = start;
    for (Rule rule : rules) {
      Derivation exhausted = exhaust(start, rule);
      found.put(exhausted.steps(), exhausted);
      combined = combined.steps().equals(start.steps()) ? exhausted : exhaust(combined, rule);
    }
    found.put(combined.steps(), combined);
    oneStepFrom(start).forEach(single -> found.putIfAbsent(single.steps(), single));
    found.remove(start.steps());
    return List.copyOf(found.values());
  }

  List<Derivation> oneStepFrom(Derivation start) {
    return rules.stream()
        .flatMap(
            rule ->
                promisingSites(start, rule)
                    .mapToObj(
                        site -> (Supplier<Optional<Derivation>>) () -> start.after(rule, site)))
        .limit(MOST_SINGLE_STEPS)
        .flatMap(step -> step.get().stream())
        .toList();
  }

  private static Derivation exhaust(Derivation start, Rule rule) {
    OptionalInt site = promisingSites(start, rule).findFirst();
    return site.isEmpty()
        ? start
        : start.after(rule, site.getAsInt()).map(next -> exhaust(next, rule)).orElse(start);
  }

  private static IntStream promisingSites(Derivation derivation, Rule rule) {
    if (derivation.steps().size() >= MOST_STEPS
        || derivation.statement().text().body().length() > LONGEST_TEXT) {
      return IntStream.empty();
    }
    List<Site> sites = derivation.sites(rule);
    return IntStream.range(0, sites.size()).filter(site -> sites.get(site).promising());
  }
}
