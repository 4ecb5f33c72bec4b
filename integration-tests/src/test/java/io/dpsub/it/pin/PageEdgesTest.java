package io.dpsub.it.pin;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.config.Options;
import io.dpsub.config.PinMethod;
import io.dpsub.evaluate.Call;
import io.dpsub.it.jdbc.Queries;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.pin.Attempt;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.Guard;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.Pin;
import io.dpsub.pin.ServerSession;
import io.dpsub.reread.SecondReader;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.sql.text.StatementText;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every form of a page gives pgjdbc's rows, or no answer exactly if a tie crosses an edge. */
class PageEdgesTest {
  /** The sort key of each row, in their order. */
  private static final List<Integer> KEYS = List.of(1, 2, 2, 3, 4, 5, 5, 5, 6);

  private static final String FROM =
      " FROM item i JOIN shelf s ON s.id = i.shelf LEFT JOIN shelf n ON n.id = i.id WHERE i.id > 0";

  @AutoClose private static TestDatabase database;

  @BeforeAll
  static void create() throws SQLException {
    database = TestServer.shared().createDatabase();
    database.execute(
        """
        CREATE TABLE shelf (id int PRIMARY KEY, name varchar(9));
        INSERT INTO shelf VALUES (1, 'top'), (2, 'low');
        CREATE TABLE item AS SELECT id::int, k::numeric(5, 1), 1 + id::int %% 2 AS shelf
          FROM unnest(ARRAY%s) WITH ORDINALITY t (k, id);
        ANALYZE shelf, item"""
            .formatted(KEYS));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT i.id, n.name AS id, 'x', (SELECT max(id) FROM shelf WHERE id < i.id)"
            + FROM
            + " ORDER BY -i.k DESC LIMIT ? OFFSET ?",
        "SELECT DISTINCT i.*" + FROM + " ORDER BY i.k LIMIT ? OFFSET ?",
        "SELECT p.* FROM (SELECT i.id, n.name" + FROM + " ORDER BY i.k LIMIT ? OFFSET ?) p"
      })
  void everyFormChecksBothEdges(String sql) throws SQLException {
    Optimizable statement = read(sql);
    List<Recipe> recipes =
        new ArrayList<>(List.of(Recipe.NATIVE.with(Setting.NO_NESTED_LOOPS, Setting.NO_JIT)));
    statement.next(List.of()).forEach(step -> recipes.add(Recipe.NATIVE.withSteps(List.of(step))));
    assertThat(recipes).flatMap(Recipe::rules).contains("sort-last");
    try (Connection connection = database.connect()) {
      connection.setAutoCommit(false);
      for (Recipe recipe : recipes) {
        Form form = statement.apply(recipe, List.of(), 0).orElseThrow();
        assertThat(SecondReader.read(statement, form).verdict())
            .isEqualTo(SecondReader.Verdict.AGREES);
        for (long limit : List.of(0L, 1L, 3L, Long.MAX_VALUE)) {
          for (int offset = 0; offset <= KEYS.size(); offset++) {
            assertPage(connection, statement, form, new Asked(limit, offset, 0, offset % 2 * 2));
          }
        }
      }
    }
  }

  @Test
  void aCapIsAnEdgeToo() throws SQLException {
    Optimizable statement = read("SELECT i.id" + FROM + " ORDER BY i.k LIMIT ? OFFSET ?");
    try (Connection connection = database.connect()) {
      for (int cap = 1; cap <= 4; cap++) {
        Form form =
            statement.apply(Recipe.NATIVE.with(Setting.NO_JIT), List.of(), cap).orElseThrow();
        for (int offset = 0; offset <= KEYS.size(); offset++) {
          assertPage(connection, statement, form, new Asked(3, offset, cap, 0));
        }
      }
    }
  }

  @Test
  void aTieRaisesNoErrorWhereARowTooManyCanTell() throws SQLException {
    Form form =
        read("SELECT i.id" + FROM + " ORDER BY i.k LIMIT 2 OFFSET 2")
            .apply(Recipe.NATIVE.with(Setting.NO_JIT), List.of(), 0)
            .orElseThrow();
    try (Connection connection = database.connect()) {
      assertThat(Queries.column(connection, form.sql().text())).hasSizeGreaterThan(2);
    }
  }

  @Test
  void aCountThatTheServerRefusesGetsNoAnswer() throws SQLException {
    Optimizable statement =
        read("SELECT * FROM (SELECT i.id" + FROM + " ORDER BY i.k LIMIT ? OFFSET ?) p");
    Form form = statement.apply(Recipe.NATIVE.with(Setting.NO_JIT), List.of(), 0).orElseThrow();
    try (Connection connection = database.connect()) {
      for (Object count : List.of(-1, "1", new BigDecimal("1e30"), Double.NaN)) {
        for (List<Object> values : List.of(List.of(count, 0), List.of(1, count))) {
          assertThat(new TestCaller(connection, true).run(attempt(statement, form, values)))
              .isInstanceOf(Outcome.Failed.class);
        }
      }
    }
  }

  private record Asked(long limit, int offset, int cap, int fetchSize) {
    boolean isCrossed() {
      long rows = Math.min(Math.min(limit, KEYS.size()), cap == 0 ? limit : cap);
      return rows > 0 && (tiesAt(offset) || tiesAt(offset + (int) rows));
    }

    private static boolean tiesAt(int edge) {
      return edge > 0 && edge < KEYS.size() && KEYS.get(edge - 1).equals(KEYS.get(edge));
    }
  }

  private static void assertPage(
      Connection connection, Optimizable statement, Form form, Asked asked) throws SQLException {
    List<Object> values = List.of(asked.limit(), asked.offset());
    TestCaller caller = new TestCaller(connection, true);
    caller.statement.setMaxRows(asked.cap());
    caller.statement.setFetchSize(asked.fetchSize());
    Outcome outcome = caller.run(attempt(statement, form, values));

    assertThat(outcome)
        .as(form.recipe() + " " + asked)
        .isInstanceOf(asked.isCrossed() ? Outcome.TooManyRows.class : Outcome.Rows.class);
    if (outcome instanceof Outcome.Rows answer) {
      assertThat(io.dpsub.it.outcome.Outcome.read(answer.rows()).unordered())
          .isEqualTo(
              io.dpsub.it.outcome.Outcome.upTo(
                      asked.cap(), connection, statement.text().body(), values)
                  .unordered());
    }
  }

  private static Attempt attempt(Optimizable statement, Form form, List<Object> values) {
    return new Attempt(
        Pin.of(PinMethod.SETTINGS, form),
        form.sql(),
        statement.text(),
        statement.traits(),
        BoundValues.of(values),
        Guard.NONE,
        false);
  }

  private static Optimizable read(String sql) throws SQLException {
    try (Connection connection = database.connectDpsub("dpsub.learn=false")) {
      Execution execution =
          new Execution(
              StatementText.of(sql, true, true),
              Call.of(List.of(), false),
              ServerSession.read(connection),
              Options.of(Map.of()));
      return (Optimizable) connection.unwrap(Advisor.class).read(execution, () -> Long.MAX_VALUE);
    }
  }
}
