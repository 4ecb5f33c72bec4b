package io.dpsub.it.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.store.Barred;
import io.dpsub.it.server.Learning;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.rewrite.rules.Rules;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import java.io.IOException;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rule that finds no rows, very quickly. Only the comparison of answers can stop it. */
class WrongRuleTest extends WithPairs {
  /** Only kind 1 has rows, which the estimates cannot tell. */
  private static final String SLOW =
      " FROM pair p, item a WHERE (p.second > a.id OR p.second > a.shelf) AND p.kind = ";

  private static final class FindsNothing extends BlockRule {
    @Override
    public String name() {
      return "finds-nothing";
    }

    @Override
    protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
      if (select.filterTerms().size() > 1) {
        offer.site(
            "all", edit -> edit.replaceFrom(Sql.of("pair p, item a"), List.of(Sql.of("false"))));
      }
    }
  }

  /**
   * Runs the statement on each of these kinds, and then on kind 1 until the rule has been caught.
   */
  public static void main(String[] args) throws Exception {
    Field elements = Rules.ALL.getClass().getDeclaredField("elements");
    elements.setAccessible(true);
    ((Object[]) elements.get(Rules.ALL))[0] = new FindsNothing();
    try (Connection connection = DriverManager.getConnection(args[0]);
        Statement statement = connection.createStatement()) {
      for (String kind : args[2].split("")) {
        print(statement, args[1], kind);
      }
      Learning.repeat(
          run -> {
            boolean caught = MONITOR.getDifferingAnswers() > 0;
            print(statement, args[1], "1");
            return caught;
          });
    }
  }

  /** Says whether the sum of its answer, or the rows that it wrote, are more than 0. */
  private static void print(Statement statement, String head, String kind) throws Exception {
    boolean query = statement.execute(head + SLOW + kind);
    int answer =
        query
            ? column(statement.getResultSet()).stream().mapToInt(n -> n).sum()
            : statement.getUpdateCount();
    System.out.println("kind " + kind + (answer > 0 ? ": rows" : ": none"));
    awaitIdle(statement.getConnection());
  }

  @BeforeEach
  void addKinds() throws SQLException {
    database.execute(
        "ALTER TABLE pair ADD kind int; UPDATE pair SET kind = score % 2, second = second * (score % 2) - 1; ANALYZE pair");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*)",
        "SELECT json_array_length(json_agg(a.id ORDER BY a.id))",
        "SELECT (array_agg(a.id ORDER BY a.shelf))[1]"
      })
  void itNeverServes(String head) throws Exception {
    assertThat(run(head, "111")).containsOnly("kind 1: rows");
    assertThat(barred()).isNotEqualTo(Barred.NONE);
  }

  @Test
  void aWriteIsNotServedByWhatItWonOnAnEmptyAnswer() throws Exception {
    assertThat(run("INSERT INTO note SELECT a.id", "000" + "111"))
        .containsOnly("kind 0: none", "kind 1: rows");
    assertThat(barred().rules()).containsExactly("finds-nothing");
  }

  @Test
  void aQueryThatItWonOnAnEmptyAnswerIsComparedAgainThoughItHidesTheRows() throws Exception {
    assertThat(run("SELECT DISTINCT a.id", "000000")).endsWith("kind 1: rows");
    assertThat(barred().rules()).containsExactly("finds-nothing");
  }

  private Barred barred() {
    return store().list().get(0).barred();
  }

  private List<String> run(String head, String kinds) throws IOException {
    List<String> options =
        List.of("--add-opens=java.base/java.util=ALL-UNNAMED", "-XX:TieredStopAtLevel=1");
    List<String> lines =
        NewJvm.run(
            WrongRuleTest.class,
            options,
            database.dpsubUrl("dpsub.rules=finds-nothing"),
            head,
            kinds);

    assertThat(lines)
        .filteredOn(line -> line.startsWith("kind"))
        .as("%s", lines)
        .hasSizeGreaterThan(kinds.length());
    return lines.stream().filter(line -> line.startsWith("kind")).toList();
  }
}
