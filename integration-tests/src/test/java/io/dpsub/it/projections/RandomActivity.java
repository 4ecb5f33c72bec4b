package io.dpsub.it.projections;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.DatabaseAccess;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.postgresql.PGConnection;

/**
 * One connection's seeded writes, migrations, maintenance and comparisons, through plain pgjdbc.
 */
final class RandomActivity implements Callable<Integer> {
  private static final List<String> ISOLATIONS =
      List.of("READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE");
  private static final List<String> NUMBERS =
      List.of("NULL", "1", "2.5", "2.50", "-7.125", "'NaN'", "'Infinity'", "'-Infinity'");

  private final DatabaseAccess database;
  private final long seed;
  private final Random random;
  private final int rounds;
  private final List<String> leaves;
  private Connection connection;
  private int compared;

  RandomActivity(DatabaseAccess database, long seed, int rounds, List<String> leaves) {
    this.database = database;
    this.seed = seed;
    this.random = new Random(seed);
    this.rounds = rounds;
    this.leaves = leaves;
  }

  /** How many comparisons found the projection fresh. */
  @Override
  public Integer call() throws SQLException, IOException {
    try (Connection own = database.connect()) {
      connection = own;
      execute(own, "SET deadlock_timeout = '20ms'");
      for (int round = 0; round < rounds; round++) {
        try {
          act(round);
        } catch (SQLException e) {
          if (!isTheTablesOwn(e)) {
            throw new SQLException("seed " + seed + ", round " + round, e.getSQLState(), e);
          }
          execute(own, "ROLLBACK");
        }
      }
    }
    return compared;
  }

  /**
   * A conflict or a constraint, unless it arose in the trigger; or a reader's stale projection. A
   * transaction that another has doomed already learns so "during conflict in checking".
   */
  private static boolean isTheTablesOwn(SQLException e) {
    return (!e.getMessage().contains("sales__write")
            || e.getMessage().contains("during conflict in checking"))
        && (e.getSQLState().matches("40...|23...|55P03")
            || e.getMessage().contains("projection sales is stale"));
  }

  private void act(int round) throws SQLException, IOException {
    int choice = random.nextInt(20);
    if (choice == 0) {
      execute(connection, "SET LOCAL lock_timeout = '50ms';" + migration());
    } else if (choice < 4) {
      maintain();
    } else {
      String isolation = pick(ISOLATIONS);
      execute(connection, "BEGIN ISOLATION LEVEL " + isolation);
      for (int step = random.nextInt(4); step >= 0; step--) {
        if (random.nextInt(3) > 0 || isolation.equals("SERIALIZABLE")) {
          execute(connection, "SAVEPOINT before");
          write();
          execute(connection, random.nextInt(4) == 0 ? "ROLLBACK TO before" : "RELEASE before");
        } else {
          assertThat(column(connection, Sales.DIFFERENCES))
              .as("seed %d, round %d", seed, round)
              .isEmpty();
          compared++;
        }
      }
      String end = random.nextInt(5) == 0 ? "ROLLBACK" : "COMMIT";
      if (random.nextInt(4) == 0) {
        execute(connection, "PREPARE TRANSACTION 't" + seed + "'");
        end += " PREPARED 't" + seed + "'";
      }
      execute(connection, end);
    }
  }

  /** A step reports its failure as a warning. Only another's lock may get in its way. */
  private void maintain() throws SQLException {
    try (Statement call = connection.createStatement()) {
      call.execute("CALL dpsub.maintain()");
      for (SQLWarning each = call.getWarnings(); each != null; each = each.getNextWarning()) {
        assertThat(each.getMessage())
            .containsAnyOf("gave way to a lock", "deadlock detected", "skipping analyze");
      }
    }
  }

  private void write() throws SQLException, IOException {
    int id = random.nextInt(290);
    String some = " WHERE id BETWEEN " + id + " AND " + (id + 2);
    String rows = Sales.rows(id, id + 3);
    int kind = random.nextInt(10);
    if (kind == 0) {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn(
              "COPY sale FROM STDIN (FORMAT csv)",
              new StringReader(id + ",1,c,2,3.5,4.25,\n" + id + ",,,,,,\n"));
      return;
    }
    execute(
        connection,
        switch (kind) {
          case 1 -> "INSERT INTO sale " + rows;
          case 2 ->
              "UPDATE sale SET loose = "
                  + pick(NUMBERS)
                  + ", price = "
                  + pick(NUMBERS.subList(0, 6))
                  + some;
          case 3 -> "UPDATE sale SET id = (id + 101) % 300, qty = qty + 1" + some;
          case 4 ->
              "UPDATE "
                  + pick(leaves)
                  + " SET note = 'x', kind = "
                  + pick(List.of("kind", "'b'", "NULL"))
                  + some;
          case 5 -> "DELETE FROM sale" + some;
          case 6 ->
              "WITH gone AS (DELETE FROM sale"
                  + some
                  + " RETURNING *) INSERT INTO sale SELECT 299 - id, shop, kind, qty FROM gone";
          case 7 ->
              "INSERT INTO shop VALUES (%1$d); UPDATE sale SET shop = %1$d%2$s; UPDATE shop SET id = -id WHERE id = %1$d; DELETE FROM shop WHERE id = -%1$d"
                  .formatted(1000 + random.nextInt(1_000_000), some);
          default ->
              connection.getMetaData().getDatabaseMajorVersion() < 15
                  ? "INSERT INTO sale " + rows
                  : "MERGE INTO sale USING generate_series(%d, %d) i ON id = i WHEN MATCHED AND qty > 4 THEN DELETE WHEN MATCHED THEN UPDATE SET id = 299 - id, qty = 5 WHEN NOT MATCHED THEN INSERT (id, qty) VALUES (i, 1)"
                      .formatted(id, id + 3);
        });
  }

  private String migration() {
    String leaf = pick(leaves);
    return switch (random.nextInt(leaves.size() > 1 ? 7 : 6)) {
      case 0 -> "TRUNCATE " + leaf;
      case 1 -> "ALTER TABLE " + leaf + " DISABLE TRIGGER USER";
      case 2 -> "ALTER TABLE sale ALTER qty TYPE int USING qty % 5";
      case 3 ->
          "ALTER TABLE sale RENAME qty TO amount; INSERT INTO sale (id) VALUES (1); ALTER TABLE sale RENAME amount TO qty";
      case 4 ->
          "ALTER TABLE sale ALTER kind TYPE text; UPDATE sale SET kind = 'z' WHERE id = 7; ALTER TABLE sale ALTER kind TYPE varchar(8)";
      case 5 -> "GRANT SELECT ON " + leaf + " TO PUBLIC";
      default ->
          "ALTER TABLE sale DETACH PARTITION sale_c; DELETE FROM sale_c WHERE qty = 1; ALTER TABLE sale ATTACH PARTITION sale_c FOR VALUES FROM (200) TO (300)";
    };
  }

  private String pick(List<String> among) {
    return among.get(random.nextInt(among.size()));
  }
}
