package io.dpsub.stats.collect;

import io.dpsub.stats.BackgroundThreads;
import io.dpsub.stats.TableProjection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.postgresql.core.BaseConnection;
import org.slf4j.LoggerFactory;

/** Merges and rebuilds projections in the background, on the connection for long work. */
final class ProjectionUpkeep {
  private static final Duration AFTER_A_MERGE = Duration.ofSeconds(2);
  private static final Duration AFTER_A_REBUILD = Duration.ofSeconds(10);
  private static final Duration LONGEST_CALL = Duration.ofHours(1);

  /** It keeps a connection busy for at most a twentieth of the time. */
  private static final int PAUSE_FOR_EACH_UNIT_OF_WORK = 20;

  /**
   * Not on a standby. The procedure runs with the login's rights, so it must belong to a role that
   * has those rights anyway, or those of the projection's owner.
   */
  private static final String MAY_CALL =
      """
      SELECT pg_catalog.current_setting('transaction_read_only') = 'off' AND EXISTS (
        SELECT FROM pg_catalog.pg_proc WHERE oid = pg_catalog.to_regproc('dpsub.maintain')
          AND (pg_catalog.pg_has_role(proowner, current_user, 'USAGE') OR pg_catalog.pg_has_role(proowner,
            (SELECT relowner FROM pg_catalog.pg_class WHERE oid = ?::pg_catalog.oid), 'USAGE')))""";

  private final CatalogPool pool;
  private final Refresher refresher;
  private final AtomicBoolean running = new AtomicBoolean();
  private volatile long due = System.nanoTime();

  ProjectionUpkeep(CatalogPool pool, Refresher refresher) {
    this.pool = pool;
    this.refresher = refresher;
  }

  void startIfDue(TableProjection projection) {
    if (System.nanoTime() - due >= 0 && running.compareAndSet(false, true)) {
      BackgroundThreads.forStatistics(() -> run(projection)).start();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A refresh changes the generation if it must.
  private void run(TableProjection projection) {
    long start = System.nanoTime();
    try {
      ReservedConnection reserved = pool.reserve();
      try {
        call(reserved, projection);
      } finally {
        reserved.release(false);
      }
      if (!projection.fresh()) {
        refresher.refresh();
      }
    } catch (SQLException e) {
      LoggerFactory.getLogger(ProjectionUpkeep.class)
          .debug("Projections were not maintained: SQLSTATE {}", e.getSQLState());
    } finally {
      long end = System.nanoTime();
      due =
          end
              + Math.max(
                  (projection.fresh() ? AFTER_A_MERGE : AFTER_A_REBUILD).toNanos(),
                  (end - start) * PAUSE_FOR_EACH_UNIT_OF_WORK);
      running.set(false);
    }
  }

  private static void call(ReservedConnection reserved, TableProjection projection)
      throws SQLException {
    BaseConnection connection = reserved.connection();
    connection.setNetworkTimeout(Runnable::run, (int) LONGEST_CALL.toMillis());
    try (PreparedStatement question = connection.prepareStatement(MAY_CALL);
        Statement statement = connection.createStatement()) {
      question.setString(1, projection.witness().key());
      ResultSet may = question.executeQuery();
      if (may.next() && may.getBoolean(1)) {
        reserved.onRecall(why -> BackgroundThreads.forStatistics(() -> cancel(statement)).start());
        statement.execute("CALL dpsub.maintain()");
      }
    }
  }

  private static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException ended) {
      // There is nothing left to cancel.
    }
  }
}
