package io.dpsub.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.plan.estimate.LeagueCatalog;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import io.dpsub.rewrite.rules.AggregateFirst;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupingsTest {
  private static final String STAR =
      "SELECT count(*) FROM player p JOIN batting b ON b.player = p.id"
          + " JOIN batting c ON c.player = p.id";

  private static List<Recipe> grouped(List<Recipe> recipes) {
    return recipes.stream().filter(Groupings::isGrouped).toList();
  }

  private static Recipe first(String sql) {
    return grouped(LeagueCatalog.read(sql).propose(PlanInputs.DEFAULT)).get(0);
  }

  private static String shape(Recipe recipe) {
    return recipe.steps().get(0).shape();
  }

  private static Optional<Form> apply(String sql, int block, String shape) {
    Step step = new Step(AggregateFirst.NAME, block, shape);
    return LeagueCatalog.read(sql).apply(Recipe.NATIVE.withSteps(List.of(step)), List.of(), 0);
  }

  @Test
  void groupsTablesWhenMostKeysAreUsed() {
    assertThat(shape(first(STAR))).contains("(1)", "(2)");
  }

  @Test
  void looksBranchesUpWhenFewAre() {
    Recipe recipe = first(STAR + " WHERE p.weight = 150 AND p.active");

    assertThat(shape(recipe)).startsWith("0 [");
    assertThat(recipe.settings()).contains(Setting.CHEAP_LOOKUPS);
  }

  @Test
  void leavesAJoinThatMultipliesNothing() {
    Optimizable statement =
        LeagueCatalog.read("SELECT count(*) FROM player p JOIN player q ON q.id = p.id");

    assertThat(grouped(statement.propose(PlanInputs.DEFAULT))).isEmpty();
  }

  @Test
  void reducesABranchThatHangsOffACycle() {
    String sql =
        "SELECT count(*) FROM player p, award a, team t, note n"
            + " WHERE a.player = p.id AND t.year = a.year AND t.wins = p.weight AND n.player = t.club";

    // Either the branch or the cycle shrinks to the key between them.
    assertThat(shape(first(sql))).containsPattern("\\(3\\)|\\([012] [012] [012]\\)");
  }

  @Test
  void groupsEachBlockThatGains() {
    Optimizable statement = LeagueCatalog.read(STAR + " UNION ALL " + STAR);
    Recipe recipe = grouped(statement.propose(PlanInputs.DEFAULT)).get(0);

    assertThat(recipe.steps()).hasSize(2);
    assertThat(statement.apply(recipe, List.of(), 0)).isPresent();
  }

  @Test
  void aLargeGainIsTheBestRecipeUnmeasured() {
    Optimizable statement = LeagueCatalog.read(STAR + " JOIN note n ON n.player = p.id");

    assertThat(statement.best(PlanInputs.DEFAULT).orElseThrow().rules())
        .containsExactly(AggregateFirst.NAME);
  }

  @Test
  void neighboursChangeOneGroup() {
    Recipe recipe = Recipe.NATIVE.withSteps(List.of(new Step(AggregateFirst.NAME, 0, "0 (1) (2)")));

    assertThat(LeagueCatalog.read(STAR).near(recipe, PlanInputs.DEFAULT))
        .extracting(GroupingsTest::shape)
        .contains("0 1 (2)", "0 [1] (2)", "0 (1) 2", "0 (1) [2]");
  }

  @Test
  void plansTheLargestBlocks() {
    StringBuilder sql = new StringBuilder("SELECT count(*) FROM player p");
    for (int i = 1; i < 64; i++) {
      sql.append(" JOIN award a%d ON a%<d.player = p.id".formatted(i));
    }
    Optimizable statement = LeagueCatalog.read(sql.toString());

    assertThat(grouped(statement.propose(PlanInputs.DEFAULT)))
        .isNotEmpty()
        .allMatch(recipe -> statement.apply(recipe, List.of(), 0).isPresent());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0 1 2",
        "0 (1)",
        "0 (1) 2 2",
        "0 (1) 3",
        "0 (1 2",
        "0 1) 2",
        "0 () 1 2",
        "[0] 1 2"
      })
  void aDamagedShapeGivesNoForm(String shape) {
    assertThat(apply(STAR, 0, "0 (1) 2")).isPresent();
    assertThat(apply(STAR, 0, shape)).isEmpty();
  }

  @Test
  void aMissingBlockGivesNoForm() {
    assertThat(apply(STAR, 1, "0 (1) 2")).isEmpty();
  }
}
