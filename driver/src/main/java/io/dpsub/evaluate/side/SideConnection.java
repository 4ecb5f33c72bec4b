package io.dpsub.evaluate.side;

import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.collect.ReservedConnection;
import io.dpsub.stats.collect.StatisticsCollector;
import io.dpsub.stats.collect.Unavailable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/** Begins the measuring transactions of one database, and remembers when to stay away. */
public final class SideConnection {
  /** The connection slots that are left to others. */
  private static final int MARGIN = 5;

  /** The side connection and its watcher. */
  private static final int CONNECTIONS = 2;

  /** A snapshot on a standby can hold up replay, and no view shows that it does. */
  private static final Duration ON_A_STANDBY = Duration.ofSeconds(5);

  private static final Duration POOL_PATIENCE = Duration.ofMillis(10);
  private static final int NETWORK_TIMEOUT_MILLIS = 4000;

  private final Refusals refusals;
  private final LoadShare load;

  public SideConnection() {
    this(System::nanoTime);
  }

  /** The clock decides when a pause is over. */
  public SideConnection(LongSupplier nanoClock) {
    refusals = new Refusals(nanoClock);
    load = new LoadShare(nanoClock);
  }

  /** Why {@link #begin} would refuse any statement now, or null. It does not ask the server. */
  public @Nullable Reason obstacle() {
    return refusals.pausedBy();
  }

  /** Why {@link #begin} will always refuse this statement in this session, or null. */
  public static @Nullable Reason obstacle(ServerSession session, String sql) {
    if (session.settings() == null) {
      return Reason.SESSION_UNKNOWN;
    } else if (session.mayNameTemporaryRelation(sql)) {
      return Reason.TEMPORARY_TABLE;
    }
    return session.connectionLimit() <= MARGIN + CONNECTIONS ? Reason.FEW_CONNECTION_SLOTS : null;
  }

  /**
   * Begins a transaction for the driver, on a connection of the catalog pool.
   *
   * @param enabled asked throughout; the transaction is stopped once it says no
   */
  public Admission begin(
      StatisticsCollector pool, ServerSession session, String sql, BooleanSupplier enabled) {
    Reason obstacle = enabled.getAsBoolean() ? obstacle(session, sql) : Reason.TURNED_OFF;
    obstacle = obstacle == null ? obstacle() : obstacle;
    if (obstacle != null) {
      return new Admission.Refused(obstacle);
    }
    ReservedConnection reserved;
    try {
      reserved = pool.reserve();
    } catch (SQLException e) {
      if (Unavailable.of(e) != Unavailable.RESERVED) {
        refusals.note(Refusals.reason(e));
      }
      return new Admission.Refused(Refusals.reason(e));
    }
    Admission admission = new Admission.Refused(Reason.INTERNAL_ERROR);
    try {
      admission = begin(pool, reserved, session, enabled);
    } catch (SQLException e) {
      admission = new Admission.Refused(Reason.NO_SIDE_CONNECTION);
    } finally {
      if (admission instanceof Admission.Refused refused) {
        release(reserved, refused.reason());
      }
    }
    return admission;
  }

  private Admission begin(
      StatisticsCollector pool,
      ReservedConnection reserved,
      ServerSession session,
      BooleanSupplier enabled)
      throws SQLException {
    BaseConnection connection = reserved.connection();
    connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
    ServerActivity before = ServerActivity.read(connection, 0);
    if (!before.server().equals(session.server())) {
      return new Admission.Refused(Reason.OTHER_SERVER);
    } else if (before.freeSlots() <= MARGIN) {
      return new Admission.Refused(Reason.FEW_CONNECTION_SLOTS);
    } else if (!load.admits(before.busySessions())) {
      return new Admission.Refused(Reason.SERVER_BUSY);
    }
    TransactionStart start = TransactionStart.on(connection);
    if (!start.server().equals(session.server())) {
      return new Admission.Refused(Reason.OTHER_SERVER);
    } else if (!start.locked()) {
      return new Admission.Refused(Reason.ANOTHER_MEASUREMENT);
    } else if (!SessionReplay.apply(connection, Objects.requireNonNull(session.settings()))) {
      return new Admission.Refused(Reason.SESSION_NOT_REPEATED);
    }
    Watcher watcher =
        new Watcher(
            pool,
            start,
            activity -> {
              load.ran(activity.busySessions());
              return activity.freeSlots() < MARGIN ? Reason.FEW_CONNECTION_SLOTS : null;
            });
    Reason objection = watcher.first();
    if (objection != null) {
      return new Admission.Refused(objection);
    }
    connection.setNetworkTimeout(Runnable::run, 0);
    boolean standby = start.server().inRecovery();
    MeasuringTransaction transaction =
        new MeasuringTransaction(
            connection,
            standby,
            standby ? ON_A_STANDBY : MeasuringTransaction.UNLIMITED,
            why -> {
              load.ran(0);
              release(reserved, why);
            });
    reserved.onRecall(why -> transaction.stop(Refusals.reason(why)));
    transaction.watch(
        () -> {
          if (!enabled.getAsBoolean()) {
            return Reason.TURNED_OFF;
          }
          return reserved.isWanted(POOL_PATIENCE) ? Reason.POOL_NEEDED : watcher.objection();
        },
        true);
    return transaction;
  }

  private void release(ReservedConnection reserved, @Nullable Reason why) {
    BaseConnection connection = reserved.connection();
    refusals.note(why);
    try {
      connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
      TransactionStart.undo(connection, true);
    } catch (SQLException e) {
      connection.getQueryExecutor().abort();
    } finally {
      reserved.release(Refusals.closesConnections(why));
    }
  }

  /**
   * Begins a transaction for a command, on its own pgjdbc connection and in its own session. It
   * waits for the right to measure, and has no time limit on a standby.
   *
   * @param own with no transaction open; it stays open afterwards
   * @param pool where a watcher looks for sessions that wait for the measurement. If that is not
   *     possible, the command goes on without
   */
  public static MeasuringTransaction beginOn(Connection own, @Nullable StatisticsCollector pool)
      throws SQLException {
    return CommandTransactions.begin(own, pool);
  }
}
