package io.dpsub.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.reread.SecondReader;
import io.dpsub.reread.SecondReader.Opinion;
import io.dpsub.reread.SecondReader.Verdict;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.RewrittenSql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecondReaderTest {
  private static final String FROM = "a JOIN b ON a.k = b.k LEFT JOIN c ON c.k = a.k";
  private static final String ANTI = " JOIN (SELECT) dpsub_filter1 ON NOT EXISTS (SELECT FROM d)";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a.x::text FROM ONLY a, b /* a /* nested */ JOIN */ RIGHT JOIN c ON c.k = b.k",
        "SELECT 1 AS from FROM a JOIN b ON a.k IS DISTINCT FROM b.k JOIN c ON c.k = ANY (ARRAY[a.k, ?])",
        "SELECT (SELECT max(z) FROM c WHERE id = n) FROM a, LATERAL (SELECT count(*) n FROM b WHERE b.k = a.id) l",
        "SELECT array_agg((SELECT a.x) ORDER BY (SELECT a.x)) FROM a, b, c",
        "SELECT x FROM a JOIN b USING (k) NATURAL JOIN d FULL JOIN ab ON ab.k = a.k, \"Größe\"",
        "SELECT j.x FROM (a JOIN b ON a.k = b.k JOIN c ON c.k = b.k) j, LATERAL unnest(ARRAY[j.x]) u",
        "WITH c AS (SELECT c.k FROM c, d, b) SELECT c.k FROM c, a, c e UNION VALUES (1) ORDER BY 1",
        "WITH RECURSIVE r (k) AS (SELECT 1 UNION SELECT r.k FROM r, a, b) SELECT r.k FROM r, c, d",
        "SELECT (SELECT sum(y) FROM b WHERE b.k = a.k) FROM a, c WHERE a.k NOT IN (SELECT k FROM d)"
            + " AND NOT EXISTS (SELECT FROM d WHERE d.k = c.k) AND (a.x = 1 OR c.z = 2)"
      })
  void agreesWithEveryFormOfTextThatCalciteAloneWouldMisread(String sql) {
    Optimizable statement = (Optimizable) Outcomes.read(sql);
    List<Form> forms =
        statement.all(PlanInputs.DEFAULT).stream()
            .flatMap(recipe -> statement.apply(recipe, List.of(), 0).stream())
            .toList();

    assertThat(forms)
        .anyMatch(form -> form.order() != null)
        .allSatisfy(
            form ->
                assertThat(SecondReader.read(statement, form))
                    .as(form.sql().text())
                    .isEqualTo(new Opinion(Verdict.AGREES, "")));
  }

  @Test
  void agreesWithTheOrderThatWasMeant() {
    assertThat(read("(a LEFT JOIN c ON true)" + ANTI + " CROSS JOIN b").verdict())
        .isEqualTo(Verdict.AGREES);
    assertThat(read("b, c RIGHT JOIN a ON true" + ANTI).verdict()).isEqualTo(Verdict.AGREES);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a LEFT JOIN (c CROSS JOIN b) ON true" + ANTI,
        "b CROSS JOIN a LEFT JOIN c ON true" + ANTI,
        "a LEFT JOIN c ON true CROSS JOIN b" + ANTI,
        "a JOIN c ON true" + ANTI + " CROSS JOIN b",
        "c LEFT JOIN a ON true" + ANTI + " CROSS JOIN b",
        "a LEFT JOIN c ON true" + ANTI + " CROSS JOIN d b",
        "a LEFT JOIN c ON true" + ANTI,
        "a LEFT JOIN c ON true" + ANTI + " CROSS JOIN b WHERE EXISTS (SELECT FROM wide)",
        "a LEFT JOIN c ON true JOIN (SELECT) dpsub_filter1 ON EXISTS (SELECT FROM d) CROSS JOIN b",
        "a LEFT JOIN c ON true JOIN (SELECT) dpsub_filter1 ON NOT EXISTS (SELECT FROM d, c), b"
      })
  void catchesAnotherNestingKindRelationOrBlock(String from) {
    assertThat(read(from).verdict()).isEqualTo(Verdict.DISAGREES);
  }

  @Test
  void namesWhatItFound() {
    assertThat(read("a LEFT JOIN (c CROSS JOIN b) ON 'secret'" + ANTI).detail())
        .isEqualTo("no block of the recipe is like ((a LEFT (c INNER b)) ANTI)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a LEFT JOIN c JOIN b ON true ON true", "a LEFT JOIN c CROSS JOIN b ON true"})
  void hasNoOpinionOnJoinsThatNestWithoutParentheses(String from) {
    assertThat(read(from).verdict()).isEqualTo(Verdict.SYNTAX_UNKNOWN);
  }

  /** Puts another FROM clause into the form that joins a with c, then d, then b. */
  private static Opinion read(String from) {
    Optimizable statement =
        (Optimizable)
            Outcomes.read(
                "SELECT 1 FROM " + FROM + " WHERE NOT EXISTS (SELECT FROM d WHERE d.k = a.k)");
    Map<Integer, JoinOrder> orders = new HashMap<>();
    for (Block block : statement.blocks()) {
      if (block.written() instanceof JoinTree.Join) {
        orders.put(block.id(), JoinOrder.parse("(((0 2) 3) 1)"));
      }
    }
    Form form = statement.apply(Recipe.NATIVE.withOrders(orders), List.of(), 0).orElseThrow();
    RewrittenSql text = new RewrittenSql("SELECT 1 FROM " + from, List.of());
    return SecondReader.read(
        statement, new Form(form.recipe(), text, text, form.order(), "", false, null, true));
  }
}
