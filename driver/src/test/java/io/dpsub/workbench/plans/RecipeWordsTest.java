package io.dpsub.workbench.plans;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.rewrite.rules.Rules;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecipeWordsTest {
  @Test
  void everyRuleIsPutInWords() {
    assertThat(RecipeWords.rules(List.copyOf(Rules.names()))).allMatch(line -> line.contains(": "));
  }
}
