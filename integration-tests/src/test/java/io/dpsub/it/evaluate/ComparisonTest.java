package io.dpsub.it.evaluate;

import static io.dpsub.evaluate.answer.Comparison.Verdict.DIFFERENT;
import static io.dpsub.evaluate.answer.Comparison.Verdict.SAME;
import static io.dpsub.evaluate.answer.Comparison.Verdict.UNDECIDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.evaluate.answer.Answer;
import io.dpsub.evaluate.answer.ComparedQuery;
import io.dpsub.evaluate.answer.Comparison;
import io.dpsub.evaluate.answer.RowLayout;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.BoundValues;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import io.dpsub.workbench.ReadOnlyWork;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each case pairs a query with another that plays a rewrite of it, right or wrong. */
class ComparisonTest {
  private static TestDatabase database;
  private static Connection connection;

  @BeforeAll
  static void createTable() throws Exception {
    database = TestServer.shared().createDatabase();
    database.execute(
        """
        CREATE TABLE t (id int, k int, n numeric, f float8, "order" text);
        INSERT INTO t VALUES (1, 1, 1.0, 0.1, 'a'), (2, 1, 1.00, 0.2, 'b'), (3, 2, 2, 0.3, 'c'),
          (4, 2, 3, 0.4, 'd'), (5, 2, 4, 0.5, 'e'), (6, NULL, 5, 0.6, 'f');
        CREATE VIEW totals AS SELECT sum(f) AS total FROM t;
        """);
    connection = database.connect();
  }

  @AfterAll
  static void dropDatabase() throws Exception {
    connection.close();
    database.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          SAME # SELECT id FROM t # SELECT id FROM t ORDER BY id DESC
          DIFFERENT # SELECT k FROM t WHERE id < 4 # VALUES (1), (2), (2)
          DIFFERENT # SELECT k FROM t WHERE id < 4 # SELECT k FROM t WHERE id BETWEEN 2 AND 4
          DIFFERENT # SELECT id FROM t # SELECT id FROM t WHERE id > 1
          DIFFERENT # SELECT id FROM t # SELECT id AS other FROM t
          DIFFERENT # SELECT id FROM t # SELECT id::bigint FROM t
          DIFFERENT # SELECT 1.5::numeric(4,1) x # SELECT 1.5::numeric(5,1) x
          DIFFERENT # SELECT 1.0 x # SELECT 1.00 x
          DIFFERENT # SELECT NULL::text x # SELECT ''::text x
          DIFFERENT # SELECT NULL::float8 x # SELECT 0::float8 x
          DIFFERENT # SELECT 'NaN'::float8 x # SELECT 'Infinity'::float8 x
          DIFFERENT # SELECT 'ab' x, 'c' y # SELECT 'a' x, 'bc' y
          """)
  void rowsAreAMultisetUnderTheSameColumns(Comparison.Verdict verdict, String query, String other)
      throws Exception {
    assertThat(compare(query, other).verdict()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT id FROM t ORDER BY k # 2 1 5 3 4 6 # 1 3 2 4 5 6
          SELECT id FROM t ORDER BY k DESC NULLS LAST; # 5 4 3 2 1 6 # 6 5 4 3 2 1
          SELECT id FROM t ORDER BY k USING > # 6 5 4 3 2 1 # 5 4 3 2 1 6
          SELECT id FROM t ORDER BY n # 2 1 3 4 5 6 # 1 2 4 3 5 6
          SELECT id FROM t ORDER BY k, coalesce(id, 0) % 2 # 2 1 4 5 3 6 # 1 2 4 5 3 6
          SELECT id FROM t ORDER BY t.order > 'c', k IS DISTINCT FROM 1 # 2 1 3 6 5 4 # 3 1 2 4 5 6
          SELECT id FROM t ORDER BY k LIMIT 3 # 2 1 5 # 1 3 4
          SELECT id FROM t ORDER BY k LIMIT 2 OFFSET 1 # 1 5 # 1 2
          SELECT id FROM t ORDER BY k OFFSET 3 ROWS FETCH FIRST 2 ROWS ONLY # 3 5 # 3 3
          (SELECT id FROM t ORDER BY k) LIMIT 3 # 2 1 5 # 2 1 6
          WITH u AS (SELECT * FROM t ORDER BY f) (SELECT id FROM u ORDER BY k LIMIT 1) # 2 # 3
          SELECT id FROM t GROUP BY id ORDER BY max(k) LIMIT 3 # 2 1 4 # 1 4 2
          SELECT id FROM t ORDER BY (SELECT count(*) FROM t u WHERE u.k = t.k) LIMIT 2 # 6 2 # 6 3
          SELECT id FROM t WHERE k = 2 LIMIT 2 # 5 4 # 5 6
          """)
  void onlyTiedRowsMayChangePlaces(String query, String allowed, String wrong) throws Exception {
    assertThat(compare(query, ids(allowed))).isEqualTo(new Comparison(SAME, ""));
    assertThat(compare(query, ids(wrong)).verdict()).isEqualTo(DIFFERENT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          SAME # SELECT id, k AS n FROM t ORDER BY N # SELECT id, k AS n FROM t ORDER BY k, id DESC
          SAME # SELECT id, k AS n FROM t ORDER BY ("n") # SELECT id, k AS n FROM t ORDER BY k, -id
          DIFFERENT # SELECT id, k AS n FROM t ORDER BY t.n # SELECT id, k AS n FROM t ORDER BY k, -id
          DIFFERENT # SELECT id, k FROM t ORDER BY 1 # SELECT id, k FROM t ORDER BY k, id DESC
          SAME # SELECT DISTINCT id, k + 1 x FROM t ORDER BY k + 1 # SELECT id, k + 1 x FROM t ORDER BY k, -id
          SAME # SELECT id, k FROM t UNION SELECT 1, 1 ORDER BY 2 # SELECT id, k FROM t ORDER BY k, -id
          """)
  void sortKeysAreFoundAsTheServerFindsThem(Comparison.Verdict verdict, String query, String other)
      throws Exception {
    assertThat(compare(query, other).verdict()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          SAME # SELECT k, sum(f) FROM t GROUP BY k # SELECT k, sum(f) + 1e-14 sum FROM t GROUP BY k ORDER BY k DESC
          SAME # SELECT total FROM totals # SELECT total + 1e-14 total FROM totals
          SAME # SELECT sum(f::real) FROM t # SELECT 2.100001::real sum
          DIFFERENT # SELECT sum(f) FROM t # SELECT sum(f) + 1e-5 sum FROM t
          DIFFERENT # SELECT f FROM t # SELECT f + 1e-14 f FROM t
          DIFFERENT # SELECT sum(n) FROM t # SELECT sum(n) + 1e-14 sum FROM t
          DIFFERENT # SELECT k, sum(f) FROM t WHERE k > 0 GROUP BY k # SELECT 3 - k k, sum(f) FROM t WHERE k > 0 GROUP BY k
          UNDECIDED # SELECT sum(f) - 2.1 x FROM t # SELECT 1e-13::float8 x
          SAME # SELECT min(id) id FROM t WHERE id < 4 GROUP BY k ORDER BY sum(f) # SELECT * FROM (VALUES (1), (3)) v (id)
          DIFFERENT # SELECT min(id) id FROM t WHERE id < 5 GROUP BY k ORDER BY sum(f) # SELECT * FROM (VALUES (3), (1)) v (id)
          """)
  void onlyTheLastDigitsOfFloatingPointSumsMayDiffer(
      Comparison.Verdict verdict, String query, String other) throws Exception {
    assertThat(compare(query, other).verdict()).isEqualTo(verdict);
  }

  @Test
  void parametersFollowTheirClauses() throws Exception {
    String query = "SELECT id + ? id FROM t WHERE id > ? ORDER BY k * ? LIMIT ? OFFSET ?";
    assertThat(compare(query, ids("13 12"), 10, 1, -1, 2, 2).verdict()).isEqualTo(SAME);
    assertThat(compare(query, ids("13 14"), 10, 1, -1, 2, 2).verdict()).isEqualTo(DIFFERENT);
  }

  @Test
  void aChoiceAmongTiesInsideTheQueryIsUndecided() throws Exception {
    String sql = "SELECT DISTINCT ON (k) id FROM t ORDER BY k";
    assertThat(compare(compared(sql, 0, "DISTINCT ON"), ids("2 5 6")))
        .isEqualTo(
            new Comparison(UNDECIDED, "the rows differ, but DISTINCT ON may pick among tied rows"));
  }

  @Test
  void theServersDescriptionShowsALostModifierWithoutARow() throws Exception {
    database.execute("CREATE TABLE m (id serial, price numeric(12,2))");
    ComparedQuery query = compared("SELECT id, price FROM m", 0, null);
    RowLayout layout = RowLayout.reduced(query, marked(query.text().original(), 0), connection);
    assertThat(layout.mismatch(query, marked("TABLE m UNION ALL TABLE m", 0), connection)).isNull();
    assertThat(
            layout.mismatch(query, marked("SELECT id, price + 0 AS price FROM m", 0), connection))
        .contains("price numeric(0,0)", "price numeric(12,2)");
  }

  @Test
  void aCapMayPickAmongTiedRowsAsALimitDoes() throws Exception {
    ComparedQuery capped = compared("SELECT id FROM t ORDER BY k", 3, null);
    assertThat(compare(capped, ids("2 1 5")).verdict()).isEqualTo(SAME);
    assertThat(compare(capped, ids("2 1 6")).verdict()).isEqualTo(DIFFERENT);
  }

  @Test
  void inSyntaxThatIsNotUnderstoodOnlyOtherRowsAreADifference() throws Exception {
    String sql =
        "WITH RECURSIVE u (n) AS (SELECT 1 UNION ALL SELECT n FROM u WHERE false) CYCLE n SET c USING p"
            + " SELECT id FROM t, u WHERE id < 4 ORDER BY k";
    assertThat(compare(sql, ids("3 2 1")).verdict()).isEqualTo(UNDECIDED);
    assertThat(compare(sql, ids("1 2 4")).verdict()).isEqualTo(DIFFERENT);
  }

  @Test
  void sortKeysInTheAnswerSpareAskingTheServer() throws Exception {
    ComparedQuery query = compared("SELECT id, k + 1 AS x FROM t ORDER BY k + 1", 0, null);
    String other = "SELECT id, k + 1 AS x FROM t ORDER BY k, -id";
    Connection closed = database.connect();
    closed.close();
    try (Answer expected = answer(query, query.text().original(), List.of());
        Answer actual = answer(query, other, List.of())) {
      assertThat(Comparison.of(expected, actual, query, closed).verdict()).isEqualTo(SAME);
    } finally {
      connection.setAutoCommit(true);
    }
  }

  @Test
  void answersTooLargeForMemoryAreComparedInFull() throws Exception {
    String rows = "SELECT id FROM generate_series(1, 120000) id ORDER BY id / 10";
    assertThat(compare(rows + " LIMIT 110004", rows + ", -id LIMIT 110004").verdict())
        .isEqualTo(SAME);
    assertThat(compare(rows, rows + " + 2 * (id = 100000)::int, id"))
        .isEqualTo(
            new Comparison(DIFFERENT, "the same rows, but not in the order of the ORDER BY"));
  }

  private static String ids(String ids) {
    return "SELECT unnest(ARRAY[" + ids.replace(' ', ',') + "]) AS id";
  }

  private static Comparison compare(String sql, String other, Object... values) throws Exception {
    return compare(compared(sql, 0, null, values), other);
  }

  private static ComparedQuery compared(
      String sql, int maxRows, String picksAmongTies, Object... values) {
    boolean sums = sql.contains("sum(") || sql.contains("totals");
    return new ComparedQuery(
        StatementText.of(sql, true, true),
        BoundValues.of(List.of(values)),
        maxRows,
        sums,
        picksAmongTies);
  }

  private static Comparison compare(ComparedQuery query, String other) throws Exception {
    ReadOnlyWork.begin(connection, Duration.ofMinutes(1));
    try (Answer expected = answer(query, query.text().original(), query.binder().values());
        Answer actual = answer(query, other, List.of())) {
      Comparison whole = Comparison.of(expected, actual, query, connection);
      assertThat(compareReduced(query, other)).isEqualTo(whole);
      return whole;
    } finally {
      connection.rollback();
    }
  }

  @Test
  void reducingTheRowsLeavesTheSelectListToTheWorkers() throws Exception {
    String sql = "SELECT md5(\"order\") FROM t";
    RewrittenSql form = marked(sql, 0);
    ComparedQuery query =
        new ComparedQuery(StatementText.of(sql, true, true), BoundValues.NONE, 0, false, null);
    StringBuilder plan = new StringBuilder();
    try (Connection own = database.connect();
        Statement statement = own.createStatement()) {
      statement.execute(
          "SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0");
      String reduced = RowLayout.reduced(query, form, own).around(form, false).text();
      for (ResultSet lines = statement.executeQuery("EXPLAIN VERBOSE " + reduced); lines.next(); ) {
        plan.append(lines.getString(1));
      }
    }

    assertThat(plan).containsSubsequence("Parallel Seq Scan", "md5(");
  }

  private static Comparison compareReduced(ComparedQuery query, String other) throws Exception {
    List<Object> values = query.binder().values();
    RewrittenSql original = marked(query.text().body().replace(";", ""), values.size());
    RowLayout layout = RowLayout.reduced(query, original, connection);
    String mismatch = layout.mismatch(query, marked(other, 0), connection);
    if (mismatch != null) {
      return new Comparison(DIFFERENT, mismatch);
    }
    try (Answer expected = answer(query, layout, layout.around(original, true).text(), values);
        Answer actual =
            answer(query, layout, layout.around(marked(other, 0), true).text(), List.of())) {
      return Comparison.of(expected, actual, query, connection);
    }
  }

  private static RewrittenSql marked(String sql, int markers) {
    return new RewrittenSql(sql, IntStream.range(0, markers).boxed().toList());
  }

  private static Answer answer(ComparedQuery query, String sql, List<Object> values)
      throws SQLException, IOException {
    return answer(query, null, sql, values);
  }

  private static Answer answer(
      ComparedQuery query, RowLayout reduced, String sql, List<Object> values)
      throws SQLException, IOException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.size(); i++) {
        statement.setObject(i + 1, values.get(i));
      }
      statement.setFetchSize(10_000);
      statement.setMaxRows(query.maxRows());
      ResultSet rows = statement.executeQuery();
      return reduced == null
          ? Answer.read(query.text(), rows, rows::next)
          : Answer.read(reduced, rows, rows::next);
    }
  }
}
