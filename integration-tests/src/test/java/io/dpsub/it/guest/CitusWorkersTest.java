package io.dpsub.it.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.evaluate.side.Admission;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.it.bench.LiveCatalog;
import io.dpsub.it.server.CitusCluster;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.RelationName;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The side connection keeps its promises on the workers of Citus too. */
final class CitusWorkersTest extends GuestFixture {
  private CitusCluster citus;
  private String url;

  @BeforeEach
  void createItems() throws Exception {
    citus = CitusCluster.shared();
    citus
        .superuser(0)
        .execute(
            "DROP TABLE IF EXISTS items; "
                + ITEMS
                + "; SELECT create_distributed_table('items', 'id')");
    url = citus.application(Path.of("target", "no-state")).url();
    try (LiveCatalog live = new LiveCatalog(url)) {
      tables.addAll(live.catalog().tables(Set.of(new RelationName("public", "items"))).values());
    }
  }

  @Test
  void itGivesWayToWhoeverWaitsForItOnAWorker() throws Exception {
    Connection worker = closing(citus.superuser(1).connect());
    MeasuringTransaction transaction = measuring(url);
    assertThat(
            ask(transaction.connection(), "SELECT max(current_setting('lock_timeout')) FROM items"))
        .isEqualTo("100ms");
    CompletableFuture<Reason> stopped = new CompletableFuture<>();
    new Thread(
            () -> {
              try (transaction) {
                eventually(() -> transaction.stopped() != null);
                stopped.complete(transaction.stopped());
              } catch (Exception e) {
                stopped.completeExceptionally(e);
              }
            })
        .start();
    String shard =
        ask(
            worker,
            "SELECT shard_name FROM citus_shards WHERE table_name = 'items'::regclass AND nodeport = inet_server_port()");
    ask(
        worker,
        "BEGIN; SET citus.enable_manual_changes_to_shards = on; LOCK " + shard + "; COMMIT");
    assertThat(stopped.get()).isEqualTo(Reason.BLOCKED_ANOTHER);
  }

  @Test
  void aWorkersLastConnectionSlotsStayFree() throws Exception {
    String limit =
        "SET citus.enable_ddl_propagation = off; ALTER ROLE application CONNECTION LIMIT ";
    citus.superuser(2).execute(limit + 5);
    try {
      assertThat(begin(pool(url), session(url)))
          .isEqualTo(new Admission.Refused(Reason.FEW_CONNECTION_SLOTS));

      citus.superuser(2).execute(limit + 12);
      try (MeasuringTransaction transaction = measuring(url)) {
        String pool = ask(transaction.connection(), "SHOW citus.max_adaptive_executor_pool_size");
        assertThat(Integer.parseInt(pool)).isBetween(1, 12 - 5);
      }
    } finally {
      citus.superuser(2).execute(limit + -1);
    }
  }
}
