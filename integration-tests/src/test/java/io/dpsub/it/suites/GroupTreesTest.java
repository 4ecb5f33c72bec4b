package io.dpsub.it.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.dpsub.it.bench.LiveCatalog;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.reread.SecondReader;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Step;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** A stored recipe may hold any tree of groups, so each must give the answer or no form. */
class GroupTreesTest {
  private static final List<String> QUERIES =
      List.of(
          "SELECT t.city, count(*), sum(p.fee), avg(g.score), min(p.goals), sum(t.budget * g.score)"
              + " FROM team t, player p, game g WHERE p.team = t.id AND g.team = t.id GROUP BY t.city",
          "SELECT count(*), count(g.id), sum(coalesce(p.goals, 5)) FROM team t"
              + " LEFT JOIN player p ON p.team = t.id AND t.city = 1 LEFT JOIN game g ON g.score = p.goals",
          "SELECT count(*), count(g.id) FROM team t LEFT JOIN player p ON p.team = t.id"
              + " LEFT JOIN game g ON g.score = coalesce(p.goals, 0) WHERE p.id IS DISTINCT FROM 2",
          "SELECT t.id, count(DISTINCT p.goals), count(DISTINCT g.score), count(*) FROM team t"
              + " JOIN player p ON p.team = t.id LEFT JOIN game g ON g.team = t.id GROUP BY t.id",
          "SELECT count(DISTINCT p.goals), sum(DISTINCT g.score), sum(t.rank) FROM team t"
              + " JOIN player p ON p.team = t.id JOIN game g ON g.team = p.team AND g.id <= t.id",
          "SELECT p.goals + 1, count(*) FROM player p JOIN team t ON t.id = p.team"
              + " LEFT JOIN game g ON g.team = t.id WHERE NOT EXISTS"
              + " (SELECT 1 FROM game o WHERE o.score = p.goals + t.id) GROUP BY ROLLUP (p.goals + 1)");

  @AutoClose private final TestDatabase database = TestServer.shared().createDatabase();
  @AutoClose private Connection plain;
  @AutoClose private LiveCatalog live;

  @TestFactory
  Stream<DynamicTest> everyTreeGivesTheNativeAnswer() throws IOException, SQLException {
    database.execute(Resources.text("/traps/schema.sql"));
    plain = database.connect();
    live = new LiveCatalog(database.url());
    return QUERIES.stream().map(sql -> dynamicTest(sql, () -> assertSameAnswers(sql)));
  }

  private void assertSameAnswers(String sql) throws SQLException {
    Optimizable statement =
        (Optimizable)
            Optimizer.read(StatementText.of(sql, false, true), live.catalog(), LiveCatalog.OPTIONS);
    List<String> expected = rows(sql);
    int forms = 0;
    for (String shape : shapes()) {
      Step step = new Step("aggregate-first", statement.blocks().size() - 1, shape);
      Optional<Form> form = statement.standalone(Recipe.NATIVE.withSteps(List.of(step)), List.of());
      if (form.isPresent()) {
        assertThat(rows(form.get().sql().text())).as(shape).isEqualTo(expected);
        assertThat(SecondReader.read(statement, form.get()).verdict())
            .as(shape)
            .isEqualTo(SecondReader.Verdict.AGREES);
        forms++;
      }
    }
    assertThat(forms).isGreaterThan(10);
  }

  private List<String> rows(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = plain.createStatement();
        ResultSet result = statement.executeQuery("SELECT to_json(r) FROM (" + sql + ") r")) {
      while (result.next()) {
        rows.add(result.getString(1));
      }
    }
    Collections.sort(rows);
    return rows;
  }

  /** Each order of three relations, with each of them and each pair plain, grouped or looked up. */
  private static Set<String> shapes() {
    Set<String> shapes = new TreeSet<>();
    for (String order : List.of("012", "021", "102", "120", "201", "210")) {
      for (String a : List.of(order.substring(0, 1), "(" + order.charAt(0) + ")")) {
        for (String b : forms(order.substring(1, 2))) {
          for (String c : forms(order.substring(2))) {
            forms(b + " " + c).forEach(pair -> shapes.add(a + " " + pair));
            shapes.add("(" + a + " " + b + ") " + c);
            shapes.add("(" + a + " " + b + " " + c + ")");
          }
        }
      }
    }
    return shapes;
  }

  private static List<String> forms(String parts) {
    return List.of(parts, "(" + parts + ")", "[" + parts + "]");
  }
}
