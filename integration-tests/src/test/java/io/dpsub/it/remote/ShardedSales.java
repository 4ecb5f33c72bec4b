package io.dpsub.it.remote;

import io.dpsub.it.server.Relay;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A coordinator's database with small local tables, and a table of sales whose partitions are on
 * other servers. Each of those holds two regions, and is reached through a relay or directly.
 */
final class ShardedSales implements AutoCloseable {
  static final int CUSTOMERS = 20_000;

  /** Ten customers' sales. */
  static final String SELECTIVE =
      """
      SELECT c.name, s.id, s.amount FROM customer c JOIN sale s ON s.customer_id = c.id
      WHERE c.city = 7""";

  /** It joins on another column than the partition key. */
  static final String BY_CATEGORY =
      """
      SELECT p.category, count(*), sum(s.amount) FROM product p JOIN sale s ON s.product_id = p.id
      GROUP BY p.category""";

  static final String BY_COUNTRY =
      """
      SELECT r.country, count(*), sum(s.amount) FROM region r JOIN sale s ON s.region_id = r.id
      GROUP BY r.country""";

  private static final String COLUMNS =
      "id int, region_id int, product_id int, customer_id int, amount numeric(8, 2), coupon text";

  private static final String LOCAL =
      """
      CREATE EXTENSION postgres_fdw;
      CREATE TABLE sale (%s) PARTITION BY LIST (region_id);
      CREATE TABLE customer (id int PRIMARY KEY, name text, city int, referrer int);
      INSERT INTO customer SELECT n, 'c' || n, n %% 2000, nullif(n %% 7, 0) FROM generate_series(1, %d) n;
      CREATE TABLE product (id int PRIMARY KEY, category int);
      INSERT INTO product SELECT n, n %% 10 FROM generate_series(0, 100) n;
      CREATE TABLE region (id int PRIMARY KEY, country text);
      INSERT INTO region VALUES (0, 'fr'), (1, 'de'), (2, 'fr'), (3, 'it'), (4, 'es');
      ANALYZE customer, product, region"""
          .formatted(COLUMNS, CUSTOMERS);

  private static final String SHARD =
      """
      CREATE TABLE sale (%s);
      INSERT INTO sale SELECT 2 * n + %2$d, 2 * %2$d + n / 3 %% 2, n %% 100,
          CASE WHEN n %% 997 > 0 THEN 1 + n %% %3$d END, n %% 1000 / 4.0, CASE WHEN n %% 50 = 0 THEN 'c' || n END
        FROM generate_series(1, %4$d) n;
      CREATE INDEX ON sale (customer_id);
      ANALYZE sale""";

  private static final String PARTITION =
      """
      CREATE SERVER shard_%1$d FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '%2$s', port '%3$d', dbname '%4$s');
      CREATE USER MAPPING FOR CURRENT_USER SERVER shard_%1$d OPTIONS (user '%5$s', password '%6$s');
      CREATE FOREIGN TABLE sale_%1$d PARTITION OF sale FOR VALUES IN (2 * %1$d, 2 * %1$d + 1)
        SERVER shard_%1$d OPTIONS (table_name 'sale')""";

  final TestDatabase coordinator = TestServer.shared().createDatabase();
  final List<TestDatabase> shards = new ArrayList<>();
  private final List<Relay> relays = new ArrayList<>();

  /** The coordinator has not analyzed the sales. */
  ShardedSales(List<TestServer> servers, int rowsEach) throws SQLException {
    coordinator.execute(LOCAL);
    for (TestServer server : servers) {
      int number = shards.size();
      TestDatabase shard = server.createDatabase();
      shards.add(shard);
      shard.execute(SHARD.formatted(COLUMNS, number, CUSTOMERS, rowsEach));
      coordinator.execute(
          PARTITION.formatted(
              number, shard.host(), shard.port(), shard.name(), shard.user(), shard.password()));
    }
  }

  /** Puts a relay before each shard, which adds this much to a round trip. */
  void addLatency(Duration latency) throws IOException, SQLException {
    for (int number = 0; number < shards.size(); number++) {
      Relay relay = new Relay(shards.get(number).host(), shards.get(number).port());
      relays.add(relay);
      relay.setLatency(latency);
      coordinator.execute(
          "ALTER SERVER shard_%d OPTIONS (SET port '%d')".formatted(number, relay.port()));
    }
  }

  @Override
  public void close() throws IOException {
    coordinator.close();
    for (Relay relay : relays) {
      relay.close();
    }
    shards.forEach(TestDatabase::close);
  }
}
