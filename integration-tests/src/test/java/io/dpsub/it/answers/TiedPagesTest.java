package io.dpsub.it.answers;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages that come from different plans must not lose or repeat tied rows. */
class TiedPagesTest extends BesidePgjdbc {
  private static final String LINES = "SELECT o.day, l.id, s.id" + JOINS;
  private static final int PAGE = 70;

  @ParameterizedTest
  @ValueSource(strings = {"always", "auto"})
  void pagingWithOffsetShowsEveryLine(String mode) throws Exception {
    connect(mode);

    whileLearning(() -> assertEveryLineShows(LINES + "ORDER BY o.day LIMIT " + PAGE + " OFFSET ?"));
  }

  /** Every fourth page comes from the original, as when another JVM has no winner yet. */
  @ParameterizedTest
  @CsvSource({"always, false", "auto, false", "auto, true"})
  void aWalkThroughAllPagesShowsWhatPgjdbcShows(String mode, boolean streamed) throws Exception {
    connect(mode, "defaultRowFetchSize=" + (streamed ? 7 : 0));
    plain.setAutoCommit(!streamed);
    dpsub.setAutoCommit(!streamed);
    for (String key : List.of("l.id + 0", "l.id - (l.id % 61 = 0)::int", "l.id / 3")) {
      String sql = LINES + "ORDER BY " + key + " LIMIT ? OFFSET ?";
      learn(connection -> Outcome.of(connection, sql, List.of(30, 2)).unordered());
      Set<String> shown = new HashSet<>();
      DriverCounts before = DriverCounts.now();
      for (int page = 0; page <= 10; page++) {
        String text = page % 4 == 2 ? "/* dpsub:off */ " + sql : sql;
        List<Integer> values = List.of(20, 20 * page);
        shown.addAll(agreed(connection -> Outcome.of(connection, text, values).unordered()).rows());
      }
      DriverCounts counts = before.since();
      assertThat(counts.rewritten()).as(key).isPositive();
      assertThat(counts.fallbacks() > 0).as(key).isEqualTo(!key.equals("l.id + 0"));
      assertThat(shown).hasSizeGreaterThan(190);
    }
  }

  /** Most edges lie in a tie, and the search must not hold that against a plan. */
  @Test
  void aWinnerIsFoundAlthoughTheFirstPagesTie() throws Exception {
    connect("auto");
    String sql = LINES + "ORDER BY o.day LIMIT ? OFFSET ?";
    for (int offset = 1; offset <= 6; offset++) {
      Outcome.of(dpsub, sql, List.of(20, offset));
      awaitLearning(dpsub);
    }
    learn(connection -> Outcome.of(connection, sql, List.of(20, 15)).unordered());
  }

  @ParameterizedTest
  @ValueSource(strings = {"always", "auto"})
  void pagingByRowNumberShowsEveryLine(String mode) throws Exception {
    connect(mode);
    String sql =
        "SELECT day, id FROM (SELECT o.day, l.id, row_number() OVER (ORDER BY o.day) AS n"
            + JOINS
            + ") numbered WHERE n - ? BETWEEN 1 AND "
            + PAGE;

    whileLearning(() -> assertEveryLineShows(sql));
  }

  /** The first day has 15 lines, and each later one 20. */
  @ParameterizedTest
  @ValueSource(strings = {"always", "auto"})
  void aFirstPageIsServedOnlyWhileNoTieCrossesItsEdge(String mode) throws Exception {
    connect(mode);
    String sql = LINES + "ORDER BY o.day LIMIT ?";
    learn(connection -> Outcome.of(connection, sql, List.of(35)).unordered());

    assertThat(agreed(connection -> Outcome.of(connection, sql, List.of(25))).rows()).hasSize(25);
  }

  @ParameterizedTest
  @ValueSource(strings = {"always", "auto"})
  void aCapIsServedOnlyWhileNoTieCrossesIt(String mode) throws Exception {
    connect(mode);
    String sql = LINES + "ORDER BY o.day";
    learn(connection -> Outcome.upTo(35, connection, sql).unordered());

    assertThat(agreed(connection -> Outcome.upTo(25, connection, sql)).rows()).hasSize(25);
  }

  @ParameterizedTest
  @ValueSource(strings = {"always", "auto"})
  void pagesByAKeyAreServedUntilItsIndexIsDropped(String mode) throws Exception {
    connect(mode);
    String sql = "SELECT o.id, s.id" + JOINS + "ORDER BY l.id LIMIT " + PAGE + " OFFSET ?";
    learn(connection -> Outcome.of(connection, sql, List.of(PAGE)));

    database.execute("DROP INDEX line_id; UPDATE line SET id = id / 50");

    assertEveryLineShows(sql);
  }

  private Set<String> assertEveryLineShows(String sql) {
    Set<String> shown = new HashSet<>();
    for (int offset = 0; offset < 200; offset += PAGE) {
      List<Integer> values = List.of(offset);
      shown.addAll(agreed(connection -> Outcome.of(connection, sql, values).unordered()).rows());
    }
    assertThat(shown).hasSizeGreaterThan(2 * PAGE);
    return shown;
  }
}
