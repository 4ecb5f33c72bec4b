package io.dpsub.it.faults;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The tables and the query of the fault tests. */
final class Shop {
  /** The join of many small tables is slow to plan, so that auto mode has much to gain. */
  static final String JOINS =
      """
       FROM sale s JOIN customer c ON customer_id = c.id AND total > rank
      JOIN region r ON r.id = region_id AND floor < 3
      """
          + IntStream.rangeClosed(1, 6)
              .mapToObj(i -> " JOIN label l" + i + " ON l" + i + ".id = r.id")
              .collect(Collectors.joining());

  /** Its unqualified names mean whatever the catalog says today. */
  static final String QUERY = "SELECT s.id, total, name, rank" + JOINS;

  static final String TABLES =
      """
      CREATE TABLE region AS SELECT i AS id, i AS floor FROM generate_series(0, 4) i;
      CREATE TABLE label AS SELECT i AS id FROM generate_series(0, 4) i;
      CREATE TABLE customer AS
        SELECT i AS id, i % 5 AS region_id, 'c' || i AS name, i % 7 AS rank FROM generate_series(1, 40) i;
      CREATE TABLE sale AS
        SELECT i AS id, 1 + i % 40 AS customer_id, i % 11 AS total FROM generate_series(1, 200) i;
      CREATE TABLE journal (entry int);
      GRANT ALL ON region, label, customer, sale, journal TO public;
      ANALYZE region, label, customer, sale;
      DO $$ BEGIN
        EXECUTE format('ALTER DATABASE %I SET join_collapse_limit = 11', current_database());
      END $$;
      """;

  private Shop() {}
}
