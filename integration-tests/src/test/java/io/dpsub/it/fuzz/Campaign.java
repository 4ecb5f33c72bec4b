package io.dpsub.it.fuzz;

import io.dpsub.it.fuzz.shapes.Shape;
import io.dpsub.rewrite.rules.Rules;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a run of the fuzzer tries.
 *
 * @param shapes what the generator for rules writes
 * @param joins whether every fourth round uses the generator for join orders instead
 * @param rules the value of {@code dpsub.rules}
 * @param thin whether only a sample of the forms without rules is run, and nothing through the
 *     driver's connection, whose counters cannot tell threads apart
 * @param percentOdd the share of the statements for rules whose text is varied too
 * @param known finds the faults that are not to be reported again
 */
record Campaign(
    List<Shape> shapes,
    boolean joins,
    String rules,
    boolean thin,
    int threads,
    int percentOdd,
    @Nullable Pattern known) {
  static final int PERCENT_ODD = 75;

  static final Campaign EVERYTHING =
      new Campaign(List.of(Shape.values()), true, "all", false, 1, PERCENT_ODD, null);

  boolean playsJoins(long seed) {
    return joins && seed % 4 == 0;
  }

  boolean isKnown(Finding finding) {
    return known != null && known.matcher(finding.kind() + " " + finding.detail()).find();
  }

  List<String> ruleNames() {
    return rules.equals("all") ? Rules.names() : List.of(rules.split(","));
  }
}
