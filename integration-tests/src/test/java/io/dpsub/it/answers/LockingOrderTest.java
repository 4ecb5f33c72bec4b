package io.dpsub.it.answers;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.Outcome;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;

/**
 * A reader that waits for one table holds no other that the original would not hold by then. If it
 * did, a writer that locks tables in the written order could deadlock with it.
 */
class LockingOrderTest extends BesidePgjdbc {
  private static final List<String> TABLES = List.of("orders", "stock", "line");

  @ParameterizedTest
  @CsvSource({
    "always, 0, orders, stock, line",
    "always, 1, orders, stock, line",
    "auto, 1, orders, stock, line",
    "always, 0, all_orders, all_stock, all_lines",
    "always, 1, all_orders, all_stock, all_lines",
    "always, 0, all_orders, stock, all_lines"
  })
  void aRewriteLocksInTheWrittenOrder(
      String mode, int prepareThreshold, String orders, String stock, String line)
      throws Exception {
    database.execute(
        """
        CREATE VIEW all_orders AS TABLE orders;
        CREATE VIEW all_stock AS TABLE stock;
        CREATE VIEW all_lines AS TABLE line""");
    connect(mode, "prepareThreshold=" + prepareThreshold);
    String sql =
        """
        SELECT count(*) FROM %s s JOIN %s o ON s.depot = o.depot
        JOIN %s l ON l.order_id = o.id AND l.stock_id = s.id WHERE l.id > ?"""
            .formatted(stock, orders, line);
    Function<Connection, Outcome> call = connection -> Outcome.of(connection, sql, List.of(0));

    for (String locked : TABLES) {
      learn(call);
      assertThat(heldWhileWaiting(dpsub, call, locked))
          .as("waiting for " + locked)
          .isSubsetOf(heldWhileWaiting(plain, call, locked));
    }
  }

  private List<String> heldWhileWaiting(
      Connection reader, Function<Connection, Outcome> call, String locked) throws Exception {
    String locks =
        "SELECT relation::regclass FROM pg_locks WHERE pid = %d AND relation IS NOT NULL AND "
            .formatted(reader.unwrap(PGConnection.class).getBackendPID());
    try (Connection writer = database.connect();
        Statement statement = writer.createStatement()) {
      writer.setAutoCommit(false);
      statement.execute("LOCK " + locked);
      CompletableFuture<Outcome> answer = CompletableFuture.supplyAsync(() -> call.apply(reader));
      while (Outcome.of(writer, locks + "NOT granted").rows().isEmpty()) {
        Thread.sleep(2);
      }
      List<String> held = Outcome.of(writer, locks + "granted").rows();
      writer.commit();
      assertThat(answer.get().rows()).containsExactly("200");
      return held.stream().filter(TABLES::contains).toList();
    }
  }
}
