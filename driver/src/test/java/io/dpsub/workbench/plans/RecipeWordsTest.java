package io.dpsub.workbench.plans;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Step;
import io.dpsub.rewrite.rules.Rules;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecipeWordsTest {
  @Test
  void everyRuleIsPutInWords() {
    List<Step> steps = Rules.names().stream().map(rule -> new Step(rule, 0)).toList();
    assertThat(RecipeWords.rules(Recipe.NATIVE.withSteps(steps)))
        .allMatch(line -> line.contains(": "));
  }
}
