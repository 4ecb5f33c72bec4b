package io.dpsub.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.sql.text.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which answers SQL determines. An amount is a numeric(12,2), and a rate a plain numeric. */
class TiesTest {
  private static Optimizable statement(String sql) {
    Reading reading = Outcomes.read(sql);
    assertThat(reading).isInstanceOf(Optimizable.class);
    return (Optimizable) reading;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT DISTINCT ON (customer) id FROM orders ORDER BY customer, day",
        "SELECT DISTINCT ON (day) rate FROM sales ORDER BY day, rate",
        "SELECT * FROM latest",
        "SELECT array_agg(DISTINCT rate) FROM sales",
        "SELECT array_agg(t) FROM (SELECT id FROM orders ORDER BY day) t",
        "SELECT (SELECT no FROM lines WHERE order_id = o.id ORDER BY price LIMIT 1) FROM orders o",
        "SELECT (SELECT price FROM lines WHERE order_id = o.id ORDER BY 1 LIMIT 1) FROM orders o",
        "SELECT ARRAY(SELECT id FROM orders ORDER BY day) FROM a",
        "SELECT id, row_number() OVER (PARTITION BY customer ORDER BY day) FROM orders",
        "SELECT lag(id) OVER w FROM orders WINDOW w AS (ORDER BY day)",
        "SELECT sum(amount) OVER (ORDER BY day ROWS UNBOUNDED PRECEDING) FROM sales",
        "SELECT (array_agg(amount ORDER BY day))[1] FROM sales",
        "SELECT array_agg(no ORDER BY o.id) FROM orders o JOIN lines ON order_id = o.id",
        "SELECT array_agg(rate ORDER BY rate) FROM sales",
        "SELECT array_agg(name ORDER BY name COLLATE loose) FROM customers",
        "SELECT (SELECT array_agg(o.id ORDER BY o.day) FROM customers WHERE id = 1) FROM orders o",
        "SELECT array_agg(amount ORDER BY day) FROM sales WHERE id = ?",
        "SELECT email, count(*) FROM sales GROUP BY email",
        "SELECT took FROM sales GROUP BY 1",
        "SELECT nick FROM events GROUP BY nick",
        "SELECT name COLLATE loose FROM customers GROUP BY 1",
        "SELECT coalesce(amount, 0) FROM sales GROUP BY 1",
        "SELECT count(*) FROM sales GROUP BY rate HAVING rate::text = '1.0'",
        "SELECT (SELECT s.rate::text) FROM sales s GROUP BY rate",
        "SELECT DISTINCT rate FROM sales",
        "SELECT * FROM rates",
        "SELECT r FROM rates r",
        "SELECT count(*) FROM rates WHERE rate::text = '1.0'",
        "SELECT amount FROM sales UNION SELECT 1",
        "SELECT rate FROM sales UNION ALL SELECT 1 UNION SELECT 2",
        "SELECT rate FROM sales INTERSECT ALL SELECT rate FROM sales",
        "SELECT max(rate) FROM sales",
        "SELECT min(amount / id) OVER () FROM sales",
        "SELECT (SELECT max(took) FROM sales) FROM a",
        "SELECT sum(DISTINCT rate) FROM sales",
        "SELECT xmlelement(NAME x, max(rate)) FROM sales"
      })
  void thePlanCanPickAmongTies(String sql) {
    Optimizable statement = statement(sql);

    assertThat(statement.traits().picksAmongTies()).isNotNull();
    assertThat(statement.best(PlanInputs.DEFAULT)).isEmpty();
    assertThat(statement.whyNoBest().reason())
        .isEqualTo(statement.blocks().isEmpty() ? Reason.NOT_UNDERSTOOD : Reason.DEPENDS_ON_TIES);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT DISTINCT ON (customer) day FROM orders ORDER BY customer, day",
        "SELECT DISTINCT ON (customer) * FROM orders ORDER BY customer, day, id",
        "SELECT (SELECT price FROM lines WHERE order_id = o.id ORDER BY no LIMIT 1) FROM orders o",
        "SELECT ARRAY(SELECT day FROM orders ORDER BY id) FROM a",
        "SELECT array_agg(DISTINCT day) FROM orders",
        "SELECT array_agg(t) FROM (SELECT day FROM orders ORDER BY id) t",
        "SELECT DISTINCT ON (id) day FROM orders",
        "SELECT * FROM (SELECT id FROM orders ORDER BY day LIMIT 5 OFFSET ?) t",
        "SELECT id, row_number() OVER (PARTITION BY order_id ORDER BY no) FROM lines",
        "SELECT day, lag(sum(amount)) OVER (ORDER BY day) FROM sales GROUP BY day",
        "SELECT sum(amount) OVER (ORDER BY day, id ROWS UNBOUNDED PRECEDING) FROM sales",
        "SELECT rank() OVER (ORDER BY rate), sum(amount) OVER (ORDER BY day) FROM sales",
        "SELECT rank() OVER (ORDER BY max(rate)) FROM sales GROUP BY day",
        "SELECT array_agg(rate ORDER BY id) FILTER (WHERE amount > 0) FROM sales",
        "SELECT array_agg(price ORDER BY no) FROM lines GROUP BY order_id",
        "SELECT array_agg(price ORDER BY no) FROM lines WHERE order_id = ?",
        "SELECT string_agg(DISTINCT name, ',' ORDER BY name) FROM customers",
        "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY rate) FROM sales",
        "SELECT amount, max(amount * (1 - amount)), sum(rate) FROM sales GROUP BY amount",
        "SELECT max(total) FROM (SELECT sum(amount) AS total FROM sales GROUP BY day) t",
        "SELECT extract(year FROM day), lower(email), min(day) FROM sales GROUP BY 1, 2",
        "SELECT CASE WHEN rate > 1 THEN 'high' ELSE 'low' END FROM sales GROUP BY 1",
        "SELECT k, max(y) FROM a JOIN b USING (k) GROUP BY k",
        "SELECT id, email FROM sales GROUP BY id, email",
        "SELECT DISTINCT id, rate FROM sales",
        "SELECT count(*), count(DISTINCT email) FROM sales GROUP BY rate ORDER BY rate",
        "SELECT count(*) FROM rates WHERE rate > 1",
        "SELECT day FROM sales GROUP BY day HAVING max(rate) > 1 ORDER BY max(took)",
        "SELECT id FROM sales WHERE rate = (SELECT min(rate) FROM sales)",
        "SELECT amount, 'a' FROM sales UNION SELECT NULL, name FROM customers",
        "SELECT rate FROM sales UNION ALL SELECT 1",
        "WITH RECURSIVE t (k) AS (SELECT 1 UNION SELECT y FROM b, t WHERE b.k = t.k) SELECT k FROM t",
        "SELECT xmlelement(NAME x, sum(rate)) FROM sales"
      })
  void sqlDeterminesTheAnswer(String sql) {
    assertThat(statement(sql).traits().picksAmongTies()).isNull();
  }

  @Test
  void rulesWorkInsideASortedInputAndNeverComeBeforeItsAggregate() {
    String inside =
        "SELECT array_agg(t.id) FROM (SELECT id FROM orders WHERE id NOT IN (SELECT k FROM a) ORDER BY id) t";
    String around =
        "SELECT (SELECT array_agg(t.id) FROM (SELECT id, customer FROM orders ORDER BY id) t WHERE t.customer = c.id) FROM customers c";

    assertThat(Outcomes.ruled(inside, "not-in")).contains("NOT EXISTS");
    assertThat(Outcomes.ruled(around, "decorrelate")).doesNotContain("GROUP BY");
  }

  @Test
  void theServerConfirmsAKeyThatRulesTiesOut() {
    Form form =
        statement("SELECT array_agg(day ORDER BY id) FROM orders")
            .apply(Recipe.NATIVE.with(Setting.NO_JIT), List.of(), 0)
            .orElseThrow();

    assertThat(form.precondition()).contains("pg_index");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT amount FROM sales WHERE id = ? ORDER BY day LIMIT 5 OFFSET 5",
        "SELECT code, no FROM lines WHERE code = ? ORDER BY no LIMIT 5 OFFSET 5",
        "SELECT rate FROM sales ORDER BY rate LIMIT 5 OFFSET 5",
        "SELECT name COLLATE loose FROM customers ORDER BY 1 LIMIT 5 OFFSET 5"
      })
  void pagesAreCheckedIfEqualValuesDiffer(String sql) {
    assertThat(Outcomes.cut(sql, 0)).startsWith("checked page");
  }

  @Test
  void aSemiJoinUnderAnExplicitCollationIsLeftAlone() {
    assertThat(
            Outcomes.read(
                "SELECT id FROM customers WHERE name COLLATE loose IN (SELECT code FROM lines)"))
        .isEqualTo(new Reading.Refused(Reason.INEXACT_COLLATION));
  }
}
