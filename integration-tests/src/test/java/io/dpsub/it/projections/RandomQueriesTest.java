package io.dpsub.it.projections;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.config.Options;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.reread.SecondReader;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Step;
import io.dpsub.rewrite.rules.UseProjection;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every form that reads a projection gives the table's answer, with the same labels and types. */
class RandomQueriesTest extends WithSales {
  private static final int QUERIES = System.getProperty("dpsub.long") == null ? 150 : 10_000;
  private static final List<String> KEYS =
      List.of(
          "s.shop",
          "s.kind",
          "s.mood",
          "s.shop % 2",
          "upper(s.kind)",
          "date_trunc('month', s.at)",
          "coalesce(s.kind, 'none')",
          "p.region",
          "s.qty");
  private static final List<String> VALUES =
      List.of(
          "s.qty",
          "s.price",
          "s.loose",
          "s.big",
          "s.qty * s.price",
          "s.shop",
          "p.rent",
          "p.region",
          "1",
          "2.50",
          "coalesce(s.price, 0)",
          "coalesce(s.qty, 0)",
          "NULL::int",
          "s.price + 1");
  private static final List<String> CONDITIONS =
      List.of(
          "s.shop > 0",
          "s.kind IS NULL",
          "s.mood < 'glad'",
          "p.region = 1",
          "s.shop IN (SELECT id FROM shop WHERE rent > 1)",
          "false",
          "s.kind = 'a' OR p.rent IS NULL",
          "date_trunc('month', s.at) > '2020-02-01'",
          "s.price > 9");
  private static final List<String> SALES =
      List.of(
          "sale",
          "sale",
          "sale",
          "(SELECT * FROM sale WHERE shop <> 1)",
          "once",
          "(SELECT shop, kind, mood, price, loose FROM sale UNION ALL SELECT shop + 1, kind, mood, loose, price FROM sale)");
  private static final List<String> JOINS =
      List.of(
          "%s s JOIN shop p ON p.id = s.shop",
          "%s s LEFT JOIN shop p ON p.id = s.shop",
          "shop p LEFT JOIN %s s ON p.id = s.shop AND s.kind = 'a'",
          "shop p FULL JOIN %s s ON p.id = s.shop",
          "%s s, (SELECT 1 AS region, 2.5 AS rent) p",
          "%s s JOIN sale t ON t.shop = s.shop, shop p");

  private final Random random = new Random(Long.getLong("dpsub.seed", 1));

  @Test
  void everyFormGivesTheTablesAnswer() throws SQLException {
    run(
        """
        CREATE TYPE mood AS ENUM ('sad', 'glad', 'bored');
        CREATE TABLE shop AS SELECT i AS id, i % 2 AS region, nullif(i, 2) * 1.5 AS rent FROM generate_series(1, 4) i;
        CREATE TABLE sale (shop int, kind varchar(8), mood mood, at timestamp, qty int, price numeric(9, 2), loose numeric, big bigint)""");
    Sales.create(
        owner,
        "fine",
        "SELECT count(*), sum(qty), sum(price), sum(loose), sum(big), sum(qty * price) FROM sale GROUP BY shop, kind, mood, date_trunc('month', at)");
    Sales.create(owner, "coarse", "SELECT sum(price), count(qty) FROM sale GROUP BY shop");
    run(
        """
        INSERT INTO sale SELECT nullif(i % 5, 4), (ARRAY['a', 'b'])[i % 3], (enum_range(NULL::mood))[i % 4],
          timestamp '2020-01-01' + i % 3 * interval '40 days', nullif(i % 7, 0), nullif(i % 11, 0) / 4.0,
          round(nullif(i % 13, 0) / 3.0, i % 3), 9000000000000000000 - i FROM generate_series(1, 130) i;
        UPDATE sale SET loose = 'NaN' WHERE big % 61 = 0; DELETE FROM sale WHERE big % 9 = 0""");
    int forms = 0;
    try (StatisticsCollector statistics = Sales.statistics(owner)) {
      Catalog catalog = statistics.catalog(SessionContext.LOGIN, Duration.ofSeconds(30));
      for (int i = 0; i < QUERIES; i++) {
        String sql = query();
        if (Optimizer.read(
                StatementText.of(sql, false, true),
                catalog,
                Options.of(Map.of("dpsub.rules", "use-projection,merge-derived")))
            instanceof Optimizable statement) {
          forms += compare(sql, statement, List.of(), null);
        }
      }
    }
    assertThat(forms).isGreaterThan(QUERIES / 4);
  }

  private int compare(String sql, Optimizable statement, List<Step> before, List<String> known)
      throws SQLException {
    int forms = 0;
    List<String> expected = known;
    for (Step step : statement.next(before)) {
      List<Step> steps = Stream.concat(before.stream(), Stream.of(step)).toList();
      Form form = statement.apply(Recipe.NATIVE.withSteps(steps), List.of(), 0).orElseThrow();
      expected = expected == null ? answer(sql) : expected;
      assertThat(answer(form.sql().text()))
          .as("%s%n%s", sql, form.sql().text())
          .isEqualTo(expected);
      assertThat(SecondReader.read(statement, form).verdict())
          .as(sql)
          .isNotEqualTo(SecondReader.Verdict.DISAGREES);
      forms +=
          (UseProjection.isIn(steps) ? 1 : 0)
              + (before.isEmpty() ? compare(sql, statement, steps, expected) : 0);
    }
    return forms;
  }

  private List<String> answer(String sql) {
    List<String> lines = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      ResultSetMetaData columns = rows.getMetaData();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        lines.add(
            i
                + columns.getColumnLabel(i)
                + " "
                + columns.getColumnTypeName(i)
                + columns.getPrecision(i));
      }
      while (rows.next()) {
        StringJoiner line = new StringJoiner("|");
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          line.add(rows.getString(i));
        }
        lines.add(line.toString());
      }
    } catch (SQLException e) {
      throw new AssertionError(sql, e);
    }
    return lines.stream().sorted().toList();
  }

  private String query() {
    List<String> keys =
        Stream.generate(() -> pick(KEYS)).limit(random.nextInt(3)).distinct().toList();
    List<String> items = new ArrayList<>(keys);
    Stream.generate(this::aggregate).limit(1 + random.nextInt(2)).forEach(items::add);
    String source = pick(SALES);
    return (source.equals("once")
            ? "WITH once AS (SELECT shop, kind, mood, at, qty, price FROM sale WHERE kind <> 'b') "
            : "")
        + "SELECT "
        + String.join(", ", items)
        + " FROM "
        + pick(JOINS).formatted(source)
        + (random.nextBoolean() ? " WHERE " + pick(CONDITIONS) : "")
        + (keys.isEmpty()
            ? ""
            : " GROUP BY "
                + pick(List.of("%s", "%s", "ROLLUP (%s)", "CUBE (%s)"))
                    .formatted(String.join(", ", keys)))
        + (random.nextInt(5) == 0 ? " HAVING " + aggregate() + " > 3" : "");
  }

  private String aggregate() {
    String value =
        random.nextInt(3) > 0
            ? pick(VALUES)
            : "CASE WHEN "
                + pick(CONDITIONS)
                + " THEN "
                + pick(VALUES)
                + pick(List.of("", " ELSE 0", " ELSE NULL", " ELSE " + pick(VALUES)))
                + " END";
    return pick(List.of(
                "count(*)",
                "sum(%s)",
                "sum(%s)",
                "sum(%s)",
                "avg(%s)",
                "count(%s)",
                "max(s.shop)",
                "count(DISTINCT s.kind)"))
            .formatted(value)
        + (random.nextInt(4) == 0 ? " FILTER (WHERE " + pick(CONDITIONS) + ")" : "");
  }

  private String pick(List<String> among) {
    return among.get(random.nextInt(among.size()));
  }
}
