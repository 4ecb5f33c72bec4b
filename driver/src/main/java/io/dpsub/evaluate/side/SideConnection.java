package io.dpsub.evaluate.side;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.Sharding;
import io.dpsub.stats.Table;
import io.dpsub.stats.collect.ReservedConnection;
import io.dpsub.stats.collect.StatisticsCollector;
import io.dpsub.stats.collect.Unavailable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/** Begins the measuring transactions of one database, and remembers when to stay away. */
public final class SideConnection {
  /** The connection slots that are left to others. */
  static final int MARGIN = 5;

  /** The side connection and its watcher. */
  private static final int CONNECTIONS = 2;

  private static final Duration LOOK_PATIENCE = Duration.ofSeconds(1);

  private static final Duration POOL_PATIENCE = Duration.ofMillis(10);
  private static final int NETWORK_TIMEOUT_MILLIS = 4000;

  private final Refusals refusals;
  private final LoadShare load;

  /** The tables of statements that would take too many locks, which need not be counted again. */
  private final Cache<List<String>, Boolean> tooLarge;

  public SideConnection() {
    this(System::nanoTime);
  }

  /** The clock decides when a pause is over. */
  public SideConnection(LongSupplier nanoClock) {
    refusals = new Refusals(nanoClock);
    load = new LoadShare(nanoClock);
    tooLarge =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .ticker(nanoClock::getAsLong)
            .expireAfterWrite(Duration.ofMinutes(10))
            .maximumSize(1000)
            .build();
  }

  /** Asks whether the server can spare the time for a new statement to be read and searched. */
  public boolean admitsWork(StatisticsCollector pool) {
    if (load.wasJustQuiet()) {
      return true;
    }
    try {
      int competing =
          pool.submit(connection -> ServerActivity.read(connection, 0).competing(connection))
              .get(LOOK_PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
      if (!load.admits(competing)) {
        refusals.note(Reason.SERVER_BUSY);
        return false;
      }
    } catch (ExecutionException | TimeoutException unknown) {
      // Whatever needs a connection next finds out why there is none.
    } catch (InterruptedException shutDown) {
      Thread.currentThread().interrupt();
    }
    return true;
  }

  public boolean wasBusyLately() {
    return load.wasBusyLately();
  }

  /** Counts work towards the share of a busy server: the JVM's own as well as measuring. */
  public void worked(long nanos) {
    load.worked(nanos);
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
      StatisticsCollector pool,
      ServerSession session,
      String sql,
      Collection<Table> tables,
      BooleanSupplier enabled) {
    Reason obstacle = enabled.getAsBoolean() ? obstacle(session, sql) : Reason.TURNED_OFF;
    if (obstacle == null) {
      obstacle = tooLarge.getIfPresent(key(tables)) == null ? obstacle() : Reason.TOO_MANY_LOCKS;
    }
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
      admission = begin(pool, reserved, session, tables, enabled);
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
      Collection<Table> tables,
      BooleanSupplier enabled)
      throws SQLException {
    BaseConnection connection = reserved.connection();
    connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
    ServerActivity before = ServerActivity.read(connection, 0);
    if (!before.server().equals(session.server())) {
      return new Admission.Refused(Reason.OTHER_SERVER);
    }
    boolean sharded = Sharding.isAmong(tables);
    CitusWorkers.Load workers = sharded ? CitusWorkers.load(connection) : CitusWorkers.Load.NONE;
    if (Math.min(before.freeSlots(), workers.freeSlots()) <= MARGIN) {
      return new Admission.Refused(Reason.FEW_CONNECTION_SLOTS);
    } else if (!load.admits(Math.max(before.competing(connection), workers.competing()))) {
      return new Admission.Refused(Reason.SERVER_BUSY);
    } else if (!LockTable.hasRoomFor(tables, connection)) {
      tooLarge.put(key(tables), true);
      return new Admission.Refused(Reason.TOO_MANY_LOCKS);
    }
    TransactionStart start = TransactionStart.on(connection, false);
    if (!start.server().equals(session.server())) {
      return new Admission.Refused(Reason.OTHER_SERVER);
    } else if (!start.locked()) {
      return new Admission.Refused(Reason.ANOTHER_MEASUREMENT);
    } else if (!SessionReplay.apply(connection, Objects.requireNonNull(session.settings()))) {
      return new Admission.Refused(Reason.SESSION_NOT_REPEATED);
    }
    if (sharded) {
      CitusWorkers.prepare(connection, tables, workers.freeSlots() - MARGIN);
    }
    Watcher watcher = new Watcher(pool, start, sharded);
    Reason objection = watcher.first();
    if (objection != null) {
      return new Admission.Refused(objection);
    }
    boolean standby = start.server().inRecovery();
    MeasuringTransaction transaction =
        new MeasuringTransaction(connection, standby, standby, why -> release(reserved, why));
    connection.setNetworkTimeout(Runnable::run, 0);
    reserved.onRecall(why -> transaction.stop(Refusals.reason(why)));
    transaction.watch(
        () -> {
          if (!enabled.getAsBoolean()) {
            return Reason.TURNED_OFF;
          }
          return reserved.isWanted(POOL_PATIENCE)
              ? Reason.POOL_NEEDED
              : watcher.objection(transaction.runBegan());
        },
        true);
    return transaction;
  }

  private static List<String> key(Collection<Table> tables) {
    return tables.stream().map(table -> table.schema() + '.' + table.name()).toList();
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
  public static MeasuringTransaction beginOn(
      Connection own, @Nullable StatisticsCollector pool, Collection<Table> tables)
      throws SQLException {
    return beginOn(own, pool, tables, false, () -> true);
  }

  /**
   * The same, for a command with a budget.
   *
   * @param writable whether it writes temporary tables, and commits by itself
   * @param waits whether there is still time to wait for the right to measure
   */
  public static MeasuringTransaction beginOn(
      Connection own,
      @Nullable StatisticsCollector pool,
      Collection<Table> tables,
      boolean writable,
      BooleanSupplier waits)
      throws SQLException {
    return CommandTransactions.begin(own, pool, tables, writable, waits);
  }
}
