package io.dpsub.it.answers;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.server.TestRole;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Code with an effect runs as often, and over rows in the same order, as with pgjdbc. */
class SideEffectsTest extends BesidePgjdbc {
  /** As written, the condition is evaluated for every order and item of a depot. */
  private static final String CHECKED =
      """
      SELECT count(*) FROM orders o JOIN %s s ON s.depot = o.depot AND %s
      JOIN line l ON l.order_id = o.id AND l.stock_id = s.id""";

  @BeforeEach
  void createCounter() throws SQLException {
    database.execute(
        "CREATE SEQUENCE calls; SELECT nextval('calls'); GRANT ALL ON calls TO PUBLIC");
  }

  @ParameterizedTest
  @ValueSource(strings = {"always", "auto"})
  void anotherConnectionMakesAFunctionVolatile(String mode) throws Exception {
    String define =
        "CREATE OR REPLACE FUNCTION fits(int) RETURNS boolean LANGUAGE sql %s AS $$SELECT %s > 0$$";
    database.execute(define.formatted("IMMUTABLE", "$1"));
    connect(mode);
    String sql = CHECKED.formatted("stock", "fits(o.id + s.id)");
    learn(sql);

    database.execute(define.formatted("VOLATILE", "nextval('calls')"));

    assertEqualCalls(sql);
  }

  @Test
  void aCallIsWrittenAsAColumn() throws Exception {
    database.execute(
        "CREATE FUNCTION ticket(stock) RETURNS bigint LANGUAGE sql AS $$SELECT nextval('calls')$$");
    connect("always");
    assertEqualCalls(CHECKED.replace("%s s", "stock s (id)").formatted("o.id + s.ticket > 0"));
  }

  @Test
  void aDomainChecksWithASequence() throws Exception {
    database.execute("CREATE DOMAIN counted AS int CHECK (nextval('calls') > 0)");
    connect("always");

    assertEqualCalls(CHECKED.formatted("stock", "(o.id + s.id)::counted > 0"));
  }

  @Test
  void anotherConnectionGivesADomainSuchACheck() throws Exception {
    database.execute("CREATE DOMAIN counted AS int");
    connect("always");
    String sql = CHECKED.formatted("stock", "(o.id + s.id)::counted > 0");
    learn(sql);

    database.execute("ALTER DOMAIN counted ADD CHECK (nextval('calls') > 0)");

    assertEqualCalls(sql);
  }

  @ParameterizedTest
  @ValueSource(strings = {"always", "auto"})
  void anotherConnectionReplacesAView(String mode) throws Exception {
    database.execute("CREATE VIEW stocked AS SELECT *, id AS ticket FROM stock");
    connect(mode);
    String sql = CHECKED.formatted("stocked", "o.id + s.ticket > 0");
    learn(sql);

    database.execute(
        "CREATE OR REPLACE VIEW stocked AS SELECT *, nextval('calls')::int AS ticket FROM stock");

    assertOriginalAnswers(sql);
    assertEqualCalls(sql);
  }

  @ParameterizedTest
  @ValueSource(strings = {"always", "auto"})
  void anotherConnectionReplacesAPolicy(String mode) throws Exception {
    TestRole clerk = database.createRole();
    database.execute(
        """
        CREATE TABLE notice AS SELECT 1 AS id;
        GRANT SELECT ON orders, stock, line, notice TO PUBLIC;
        ALTER TABLE notice ENABLE ROW LEVEL SECURITY;
        CREATE POLICY visible ON notice USING (id > 0)""");
    connect(clerk, mode);
    String sql = "SELECT count(*), (SELECT count(*) FROM notice)" + JOINS;
    learn(sql);

    database.execute("ALTER POLICY visible ON notice USING (nextval('calls') > 0)");

    assertOriginalAnswers(sql);
    assertEqualCalls(sql);
  }

  @ParameterizedTest
  @ValueSource(strings = {"always", "auto"})
  void aUsersAggregateNamedSumShowsTheRowOrder(String mode) throws Exception {
    database.execute("CREATE AGGREGATE sum(text) (sfunc = textcat, stype = text)");
    connect(mode);

    whileLearning(() -> agreed("SELECT sum(l.id || ',')" + JOINS));
  }

  private void assertEqualCalls(String sql) {
    long start = calls();
    Outcome expected = Outcome.of(plain, sql);
    long natively = calls() - start;

    assertThat(natively).as(expected.error()).isPositive();
    assertThat(Outcome.of(dpsub, sql)).isEqualTo(expected);
    assertThat(calls() - start - natively).isEqualTo(natively);
  }

  private long calls() {
    return Long.parseLong(Outcome.of(plain, "SELECT last_value FROM calls").rows().get(0));
  }
}
