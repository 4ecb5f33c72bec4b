package io.dpsub.it.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.outcome.RunnableForm;
import io.dpsub.it.outcome.SentQuery;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The forms give pgjdbc's answer, and fetch fewer rows from the shards. */
final class RemoteFormsTest extends WithShards {
  private static final Pattern FOREIGN_SCAN =
      Pattern.compile("Foreign Scan.*actual rows=([\\d.]+) loops=(\\d+)");

  private static final String JOIN = " FROM customer c JOIN sale s ON s.customer_id = c.id ";

  private Connection plain;
  private Connection dpsub;

  @BeforeEach
  void connect() throws SQLException {
    plain = sales.coordinator.connect();
    dpsub = sales.coordinator.connectDpsub("dpsub.learn=false");
  }

  @AfterEach
  void disconnect() throws SQLException {
    plain.close();
    dpsub.close();
  }

  @Test
  void keysReachTheShardsInEachKindOfJoin() throws SQLException {
    sales.coordinator.execute("ANALYZE sale");
    for (String sql :
        List.of(
            ShardedSales.SELECTIVE,
            "SELECT c.id, s.id FROM customer c LEFT JOIN sale s ON s.customer_id = c.id AND s.amount > 1 WHERE c.city = 7",
            "SELECT c.id, s.id FROM customer c, sale_1 s WHERE c.id = s.customer_id AND c.city = 7",
            "SELECT c.id, s.id FROM customer c LEFT JOIN sale s ON s.customer_id = c.referrer WHERE c.city = 7",
            "SELECT c.id, s.id FROM customer c JOIN sale s ON s.coupon = c.name WHERE c.city = 50",
            "SELECT s.id" + JOIN + "JOIN product p ON p.id = c.city WHERE p.id = 7",
            "SELECT s.id" + JOIN + "WHERE c.city = -1",
            "SELECT s.id FROM sale s WHERE s.customer_id IN (SELECT id FROM customer WHERE city = 7)",
            "SELECT s.id FROM sale s WHERE s.customer_id = ANY (SELECT referrer FROM customer WHERE city = 7)")) {
      assertThat(fewestFetched("push-keys", SentQuery.plain(sql))).as(sql).isLessThan(100);
    }
    SentQuery prepared = new SentQuery("SELECT s.id" + JOIN + "WHERE c.city = ?", List.of(7));
    assertThat(fewestFetched("push-keys", prepared)).isLessThan(100);
  }

  @Test
  void pastTheLimitOfKeysTheWholeTableIsFetched() throws SQLException {
    String sql = "SELECT count(*), sum(s.id)" + JOIN + "WHERE c.id <= ?";
    for (int keys : List.of(1, 10_000)) {
      assertThat(fewestFetched("push-keys", new SentQuery(sql, List.of(keys))))
          .isLessThan(2 * ROWS_EACH);
    }
    for (int keys : List.of(10_001, ShardedSales.CUSTOMERS)) {
      assertThat(fewestFetched("push-keys", new SentQuery(sql, List.of(keys))))
          .isEqualTo(2 * ROWS_EACH);
    }
  }

  @Test
  void keysOfOtherTypesGiveTheSameAnswerOrAreNotSent() throws SQLException {
    List<String> refused = List.of("o.list = w.list", "o.code = w.word");
    sales
        .shards
        .get(0)
        .execute(
            "CREATE TABLE odd AS SELECT ARRAY[1, 2] list, 'a'::char(3) code, 1.50 price, 5::int8 big");
    sales.coordinator.execute(
        """
        CREATE FOREIGN TABLE odd (list int[], code char(3), price numeric, big int8) SERVER shard_0;
        CREATE TABLE wanted (list int[], code char(2), word text, price numeric, small int2);
        INSERT INTO wanted VALUES ('{1,2}', 'a', 'a', 1.5, 5), ('{3}', 'b', 'a  ', 1.500, 5), (NULL, NULL, NULL, 'NaN', NULL)""");
    for (String on :
        List.of(
            "o.list = w.list",
            "o.code = w.code",
            "o.code = w.word",
            "o.price = w.price",
            "o.big = w.small")) {
      SentQuery query = SentQuery.plain("SELECT w.*, o.* FROM wanted w JOIN odd o ON " + on);
      assertThat(query.on(plain).rows()).as(on).isNotEmpty();
      assertThat(checkedForms("push-keys", query).isEmpty()).as(on).isEqualTo(refused.contains(on));
    }
  }

  @Test
  void theShardsGroupTheirOwnRows() throws SQLException {
    sales.coordinator.execute("ANALYZE sale");
    for (String sql :
        List.of(
            ShardedSales.BY_COUNTRY,
            ShardedSales.BY_CATEGORY,
            ShardedSales.BY_CATEGORY.replace("sale s", "sale_0 s"),
            """
            SELECT p.id, count(s.coupon), avg(s.amount), min(s.id), max(s.id) FILTER (WHERE s.amount < 9)
            FROM product p LEFT JOIN sale s ON s.product_id = p.id GROUP BY p.id""")) {
      assertThat(fewestFetched("aggregate-first", SentQuery.plain(sql)))
          .as(sql)
          .isLessThanOrEqualTo(400);
    }
  }

  @Test
  void bothRulesAreProposedWithoutStatistics() throws SQLException {
    assertThat(fewestFetched("push-keys", SentQuery.plain(ShardedSales.SELECTIVE))).isLessThan(100);
    assertThat(fewestFetched("aggregate-first", SentQuery.plain(ShardedSales.BY_COUNTRY)))
        .isEqualTo(4);
  }

  @Test
  void theEstimatesAloneChooseTheKeyArray() throws SQLException {
    sales.coordinator.execute("ANALYZE sale_0, sale_1");
    assertThat(explained(ShardedSales.SELECTIVE)).contains("push-keys");
    assertThat(explained("SELECT s.id" + JOIN + "WHERE c.city > 7")).doesNotContain("push-keys");
  }

  private String explained(String sql) throws SQLException {
    try (Connection always = sales.coordinator.connectDpsub("dpsub.mode=always")) {
      Outcome lines = Outcome.of(always, "EXPLAIN DPSUB " + sql);
      assertThat(lines.error()).isEmpty();
      return String.join("\n", lines.rows());
    }
  }

  /** The rows that cross the network in the best of a rule's forms. */
  private long fewestFetched(String rule, SentQuery query) throws SQLException {
    return checkedForms(rule, query).stream()
        .mapToLong(this::fetched)
        .min()
        .orElseThrow(() -> new AssertionError("No form of " + rule + " for " + query));
  }

  /** The forms that one rule makes, each compared with the original. */
  private List<RunnableForm> checkedForms(String rule, SentQuery query) throws SQLException {
    Outcome expected = query.on(plain).unordered();
    assertThat(expected.error()).isEmpty();
    List<RunnableForm> forms =
        RunnableForm.listed(dpsub, query).stream()
            .filter(form -> form.rules().equals(List.of(rule)))
            .toList();
    for (RunnableForm form : forms) {
      Outcome actual = form.on(plain).unordered();
      assertThat(actual.error()).as("%s", form).isEmpty();
      assertThat(actual.labelsAndTypes()).as("%s", form).isEqualTo(expected.labelsAndTypes());
      assertThat(actual.rows()).as("%s", form).isEqualTo(expected.rows());
    }
    return forms;
  }

  private long fetched(RunnableForm form) {
    SentQuery explain = form.query().withSql("EXPLAIN (ANALYZE, TIMING OFF) " + form.query().sql());
    Outcome plan = new RunnableForm(form.rules(), form.settings(), "", explain).on(plain);
    assertThat(plan.error()).isEmpty();
    return FOREIGN_SCAN
        .matcher(String.join("\n", plan.rows()))
        .results()
        .mapToLong(
            scan -> Math.round(Double.parseDouble(scan.group(1)) * Long.parseLong(scan.group(2))))
        .sum();
  }
}
