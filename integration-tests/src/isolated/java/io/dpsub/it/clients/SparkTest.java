package io.dpsub.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.DriverCounts;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkTest {
  private static SparkSession spark;

  @BeforeAll
  static void start(@TempDir Path warehouse) {
    spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.warehouse.dir", warehouse.toString())
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void aRewrittenJoinHasTheTypesAndRowsThatPgjdbcGivesAndIsWrittenBack() throws Exception {
    try (Shop shop = new Shop()) {
      Dataset<Row> ours =
          reader(shop, Shop.LINES_WITH_ARRAY_AND_JSONB)
              .option("driver", Shop.NAMED_DRIVER)
              .options(shop.options())
              .load();
      DriverCounts before = DriverCounts.now();
      List<Row> rows = ours.collectAsList();
      assertThat(before.since().rewritten()).isEqualTo(1);
      assertThat(ours.schema().simpleString())
          .isEqualTo("struct<id:int,sizes:array<int>,details:string>");
      assertThat(rows).map(row -> row.getInt(0)).isEqualTo(Shop.EXPECTED_LINES);

      before = DriverCounts.now();
      Dataset<Row> unnamed =
          reader(shop, Shop.LINES_WITH_ARRAY_AND_JSONB).options(shop.options()).load();
      assertThat(unnamed.collectAsList()).isEqualTo(rows);
      assertThat(unnamed.schema()).isEqualTo(ours.schema());
      assertThat(before.since().rewritten()).as("without the class's name").isZero();

      ours.write()
          .option("driver", Shop.NAMED_DRIVER)
          .jdbc(shop.plainUrl(), "copied", new Properties());
      try (Connection connection = shop.database().connect()) {
        assertThat(Shop.column(connection, "SELECT DISTINCT sizes[2] || details FROM copied"))
            .containsExactly("40" + Shop.DETAILS);
      }
    }
  }

  /** As written the join makes ten billion rows, so only a rewrite can answer it in time. */
  @Test
  void aSlowQueryIsRescuedInTheDefaultModeAlthoughEachConnectionIsNew() throws Exception {
    try (Shop shop = new Shop()) {
      shop.database()
          .execute(
              """
              CREATE TABLE item AS SELECT g AS id, 0 AS shelf FROM generate_series(1, 100000) g;
              CREATE TABLE pair AS
                SELECT g AS first, g + 10 AS second FROM generate_series(1, 200) g;
              ANALYZE item, pair;
              ALTER DATABASE %s SET join_collapse_limit = 1"""
                  .formatted(shop.database().name()));
      String pairsOnOneShelf =
          """
          SELECT count(*) FROM item a JOIN item b ON b.shelf = a.shelf
          JOIN pair p ON p.first = a.id AND p.second = b.id""";
      String stateDir = shop.database().stateDir().toString();

      Dataset<Row> count =
          reader(shop, pairsOnOneShelf)
              .options(Map.of("driver", Shop.NAMED_DRIVER, "dpsub.stateDir", stateDir))
              .option("queryTimeout", 60)
              .load();

      assertThat(count.collectAsList()).map(row -> row.getLong(0)).containsExactly(200L);
    }
  }

  private static DataFrameReader reader(Shop shop, String query) {
    return spark.read().format("jdbc").option("url", shop.database().url()).option("query", query);
  }
}
