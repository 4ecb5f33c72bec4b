package io.dpsub.it.stats;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.stats.Catalog;
import io.dpsub.stats.Column;
import io.dpsub.stats.ColumnGroup;
import io.dpsub.stats.ColumnStatistics;
import io.dpsub.stats.ForeignKey;
import io.dpsub.stats.Index;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableStatisticsTest extends StatisticsFixture {
  private final Catalog catalog = catalog(collector(database));

  @Test
  void readsWhatAnalyzeFound() throws SQLException {
    database.execute(ITEMS);
    Table items = table(catalog, "items");
    assertThat(items.rows()).isEqualTo(1000);
    assertThat(items.pages()).isEqualTo(5);
    assertThat(items.analyzed()).isTrue();
    assertThat(statistics(items, "colour"))
        .get()
        .usingRecursiveComparison()
        .ignoringFields("correlation")
        .isEqualTo(
            new ColumnStatistics(
                4, 0.25, 2, List.of("blue", "red"), List.of(0.5, 0.25), List.of(), 0));
    ColumnStatistics id = statistics(items, "id").orElseThrow();
    assertThat(id.distinct()).isEqualTo(1000);
    assertThat(id.correlation()).isEqualTo(1);
    assertThat(id.histogram()).hasSize(101).startsWith("1", "10").endsWith("1000");
    assertThat(items.toString()).doesNotContain("blue");
  }

  @Test
  void keepsAwkwardValuesAndResolvesDomains() throws SQLException {
    database.execute(
        """
        CREATE DOMAIN word AS text; CREATE DOMAIN short_word AS word;
        CREATE TABLE odd (gone int, w short_word, list int[], at timestamptz, doc json, broken text);
        ALTER TABLE odd DROP gone;
        INSERT INTO odd SELECT w, '{1,2}', '2020-01-02 03:04:05+02', '{}', E'a\\x01\\x1f\\x02b'
          FROM unnest(ARRAY['', 'NULL', 'a,"b}', E'\\\\\\n', '雪']) w, generate_series(1, 3);
        ANALYZE odd""");
    Table odd = table(catalog, "odd");
    assertThat(odd.columns())
        .extracting(Column::type)
        .containsExactly("text", "_int4", "timestamptz", "json", "text");
    assertThat(commonValues(odd, "w")).containsExactlyInAnyOrder("", "NULL", "a,\"b}", "\\\n", "雪");
    assertThat(commonValues(odd, "list")).containsExactly("{1,2}");
    assertThat(commonValues(odd, "at")).containsExactly("2020-01-02 01:04:05+00");
    assertThat(commonValues(odd, "doc")).isEmpty();
    assertThat(commonValues(odd, "broken")).isEmpty();
  }

  @Test
  void readsIndexesKeysAndExtendedStatistics() throws SQLException {
    database.execute(
        """
        CREATE TABLE parent (x int, y int, PRIMARY KEY (y, x)) PARTITION BY HASH (x);
        CREATE TABLE parent_0 PARTITION OF parent FOR VALUES WITH (MODULUS 1, REMAINDER 0);
        INSERT INTO parent SELECT i, i FROM generate_series(0, 9) i;
        CREATE TABLE t (a int, b int, c text, FOREIGN KEY (b, a) REFERENCES parent (y, x));
        INSERT INTO t SELECT i % 10, i % 10, i FROM generate_series(1, 500) i;
        CREATE UNIQUE INDEX ON t (c) INCLUDE (a);
        CREATE UNIQUE INDEX ON t (a, lower(c), b);
        CREATE INDEX ON t USING hash (b);
        CREATE INDEX ON t (lower(c));
        CREATE INDEX ON t (b, c) WHERE a = 1;
        CREATE INDEX ON t USING brin (a, b);
        CREATE STATISTICS together ON a, b, lower(c) FROM t;
        ANALYZE t""");
    Table t = table(catalog, "t");
    assertThat(t.indexes())
        .containsExactly(
            new Index(List.of("c"), true, true),
            new Index(List.of("a"), false, true),
            new Index(List.of("b"), false, false));
    assertThat(t.foreignKeys())
        .containsExactly(
            new ForeignKey(
                List.of("b", "a"), new RelationName("public", "parent"), List.of("y", "x")));
    assertThat(t.columnGroups()).containsExactly(new ColumnGroup(List.of("a", "b"), 10));
  }

  @Test
  void describesParentsTogetherWithTheirChildren() throws SQLException {
    database.execute(
        """
        CREATE TABLE events (day int PRIMARY KEY) PARTITION BY RANGE (day);
        CREATE TABLE early PARTITION OF events FOR VALUES FROM (0) TO (100);
        CREATE TABLE late PARTITION OF events FOR VALUES FROM (100) TO (999) PARTITION BY HASH (day);
        CREATE TABLE late_0 PARTITION OF late FOR VALUES WITH (MODULUS 1, REMAINDER 0);
        INSERT INTO events SELECT generate_series(1, 300);
        CREATE TABLE cities (id int PRIMARY KEY); CREATE TABLE capitals () INHERITS (cities);
        INSERT INTO cities SELECT generate_series(1, 40);
        INSERT INTO capitals SELECT generate_series(31, 50);
        ANALYZE events, cities, capitals""");
    Table events = table(catalog, "events");
    assertThat(events.rows()).isEqualTo(300);
    assertThat(statistics(events, "day").orElseThrow().distinct()).isEqualTo(300);
    assertThat(events.indexes()).containsExactly(new Index(List.of("day"), true, true));
    Table cities = table(catalog, "cities");
    assertThat(cities.rows()).isEqualTo(60);
    assertThat(statistics(cities, "id").orElseThrow().distinct()).isEqualTo(50);
    assertThat(cities.indexes()).containsExactly(new Index(List.of("id"), false, true));
  }

  @Test
  void aParentThatWasNeverAnalyzedHasTheStatisticsOfItsPartitions() throws SQLException {
    database.execute(
        """
        CREATE TABLE visits (id int, day int, page int, note text) PARTITION BY RANGE (day);
        CREATE TABLE early PARTITION OF visits FOR VALUES FROM (0) TO (1);
        CREATE TABLE late PARTITION OF visits FOR VALUES FROM (1) TO (4) PARTITION BY RANGE ((id % 1), page);
        CREATE TABLE late_0 PARTITION OF late DEFAULT;
        INSERT INTO visits SELECT i, i / 100, i % 10, CASE WHEN i < 100 THEN 'new' END FROM generate_series(0, 399) i;
        ANALYZE early, late_0""");
    Table visits = table(catalog, "visits");
    assertThat(visits.partitionKey()).containsExactly("day");
    assertThat(table(catalog, "late").partitionKey()).containsExactly("page");
    assertThat(visits.analyzed()).isTrue();
    assertThat(visits.columns())
        .extracting(column -> column.statistics().distinct())
        .containsExactly(400.0, 4.0, 10.0, 1.0);
    assertThat(statistics(visits, "id").orElseThrow().histogram()).isEmpty();
    ColumnStatistics note = statistics(visits, "note").orElseThrow();
    assertThat(note.nullFraction()).isEqualTo(0.75);
    assertThat(note.commonValues()).containsExactly("new");
    assertThat(note.commonFrequencies()).containsExactly(0.25);
  }

  @Test
  void partitionsThatAreNotReadAreTakenToBeLikeTheLargest() throws SQLException {
    database.execute("CREATE TABLE visits (day int, page int) PARTITION BY LIST (day)");
    for (int day = 0; day < 20; day++) {
      database.execute(
          """
          CREATE TABLE day_%1$d PARTITION OF visits FOR VALUES IN (%1$d);
          INSERT INTO visits SELECT %1$d, i / 10 FROM generate_series(0, 49) i;
          ANALYZE day_%1$d"""
              .formatted(day));
    }
    Table visits = table(catalog, "visits");
    ColumnStatistics day = statistics(visits, "day").orElseThrow();
    assertThat(day.distinct()).isEqualTo(20);
    assertThat(day.commonFrequencies()).containsOnly(0.05);
    assertThat(statistics(visits, "page").orElseThrow().distinct()).isEqualTo(5);
  }

  @Test
  void rowSecurityOnAParentKeepsItsPartitionsStatisticsOut() throws SQLException {
    database.execute(
        """
        CREATE TABLE visits (day int) PARTITION BY RANGE (day);
        CREATE TABLE rest PARTITION OF visits DEFAULT;
        INSERT INTO visits SELECT generate_series(1, 100);
        ALTER TABLE visits ENABLE ROW LEVEL SECURITY;
        ANALYZE rest""");
    assertThat(statistics(table(catalog, "visits"), "day")).isEmpty();
  }

  @Test
  void sizesFollowTheFileWithOrWithoutAnalyze() throws SQLException {
    database.execute(
        ITEMS
            + """
            INSERT INTO items SELECT i, 'red' FROM generate_series(1001, 10000) i;
            CREATE TABLE fresh WITH (autovacuum_enabled = off) AS SELECT generate_series(1, 10000) n;
            CREATE TABLE empty (n int); ANALYZE empty""");
    assertThat(table(catalog, "items").rows()).isBetween(9000.0, 11000.0);
    assertThat(table(catalog, "fresh").rows()).isBetween(7000.0, 17000.0);
    assertThat(table(catalog, "fresh").analyzed()).isFalse();
    assertThat(table(catalog, "empty").rows()).isZero();
    assertThat(table(catalog, "empty").analyzed()).isTrue();
  }

  @Test
  void readsViewsMaterializedViewsAndForeignTables() throws SQLException {
    database.execute(
        ITEMS
            + """
            CREATE FUNCTION twice(int) RETURNS int LANGUAGE sql IMMUTABLE RETURN $1 * 2;
            CREATE VIEW doubled AS SELECT twice(id) FROM items;
            CREATE MATERIALIZED VIEW few AS SELECT * FROM items WHERE id <= 7; ANALYZE few;
            CREATE FOREIGN DATA WRAPPER nowhere; CREATE SERVER far FOREIGN DATA WRAPPER nowhere;
            CREATE FOREIGN TABLE remote (n int) SERVER far""");
    assertThat(table(catalog, "doubled").viewDefinition())
        .contains("public.twice(")
        .endsWith("FROM public.items");
    assertThat(table(catalog, "few").viewDefinition()).isNull();
    assertThat(table(catalog, "few").rows()).isEqualTo(7);
    assertThat(table(catalog, "remote").rows()).isEqualTo(1000);
    assertThat(table(catalog, "remote").analyzed()).isFalse();
  }

  @Test
  void thinsVeryLargeStatistics() throws SQLException {
    database.execute(
        """
        CREATE TABLE fine AS SELECT generate_series(1, 6000) n;
        ALTER TABLE fine ALTER n SET STATISTICS 3000; ANALYZE fine""");
    assertThat(statistics(table(catalog, "fine"), "n").orElseThrow().histogram())
        .hasSize(1001)
        .startsWith("1")
        .endsWith("6000");
  }

  private static List<String> commonValues(Table table, String column) {
    return statistics(table, column).orElseThrow().commonValues();
  }
}
