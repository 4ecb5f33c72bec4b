package io.dpsub.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.dpsub.evaluate.explain.ServerPlan;
import io.dpsub.plan.estimate.LeagueCatalog;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SeenPlansTest {
  private static final String JOIN =
      "SELECT count(*) FROM player p JOIN batting b ON b.player = p.id"
          + " JOIN batting c ON c.player = p.id";
  private static final Recipe WIDE =
      Recipe.NATIVE.with(Setting.WIDE_JOIN_SEARCH, Setting.NO_MERGE_JOINS);

  @Test
  void aRecipeThatMostlyPlansIsTriedAgainWithItsOrderFixed() {
    Recipe fixed = serverOrderAfter(WIDE, 3, 1).orElseThrow();

    assertThat(fixed.orders()).isNotEmpty();
    assertThat(fixed.settings())
        .contains(Setting.NO_MERGE_JOINS)
        .doesNotContain(Setting.WIDE_JOIN_SEARCH);
    assertThat(serverOrderAfter(fixed, 3, 1)).isEmpty();
  }

  @Test
  void ofThoseThatMostlyRunOnlyTheOriginalIs() {
    assertThat(serverOrderAfter(WIDE, 1, 3)).isEmpty();
    assertThat(serverOrderAfter(Recipe.NATIVE, 1, 3)).isPresent();
  }

  private static Optional<Recipe> serverOrderAfter(Recipe recipe, long planning, long execution) {
    var root = new Gson().fromJson("{\"Node Type\": \"Result\"}", ServerPlan.Node.class);
    SeenPlans seen = new SeenPlans();
    seen.observe(
        recipe,
        LeagueCatalog.blocks(JOIN),
        new ServerPlan(root, planning, execution, 0, List.of()));
    return seen.takeServerOrder();
  }
}
