package io.dpsub.jdbc.wrap;

import io.dpsub.pin.SqlAction;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.collect.Unavailable;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** A wrapped data source's way into one database, which the application and we both use. */
public final class SharedSource {
  private final DatabaseIdentity identity;
  private final WaitingCallers callers;
  private final Predicate<BaseConnection> lentAnywhere;
  private final ConnectionLedger ledger = new ConnectionLedger();
  private volatile SqlAction<Connection> opener;
  private volatile Instant loggedIn = Instant.now();
  private volatile IntSupplier connectionLimit = () -> Integer.MAX_VALUE;

  /** The predicate says whether the application is using a connection, to whichever database. */
  public SharedSource(
      DatabaseIdentity identity,
      SqlAction<Connection> opener,
      WaitingCallers callers,
      Predicate<BaseConnection> lentAnywhere) {
    this.lentAnywhere = lentAnywhere;
    this.identity = identity;
    this.opener = opener;
    this.callers = callers;
  }

  /** Read from pgjdbc's fields, with no statement. */
  public static DatabaseIdentity identityOf(BaseConnection physical) throws SQLException {
    DatabaseMetaData metaData = physical.getMetaData();
    Properties login = new Properties();
    login.setProperty("user", physical.getQueryExecutor().getUser());
    login.setProperty("PGDBNAME", physical.getQueryExecutor().getDatabase());
    return DatabaseIdentity.of(metaData.getURL(), login);
  }

  /**
   * Notes that the application got a connection, by a call whose password is thus known to work.
   * False if we were using that connection: the application must ask its source again.
   */
  public boolean lend(Connection handle, BaseConnection physical, SqlAction<Connection> call) {
    opener = call;
    loggedIn = Instant.now();
    return ledger.lend(physical, handle);
  }

  /** Says how many connections the login may have, once that is known. */
  public void limitBy(IntSupplier limit) {
    connectionLimit = limit;
  }

  /** The application is about to close its handle. */
  public void returning(Connection handle, BaseConnection physical) {
    ledger.returning(physical, handle);
  }

  public void returned(Connection handle, BaseConnection physical) {
    ledger.returned(physical, handle);
  }

  public boolean isLent(BaseConnection physical) {
    return ledger.isLent(physical);
  }

  /** Whether the application has a connection open, if only in its pool. */
  public boolean isInUse() {
    return ledger.isInUse();
  }

  /** Where our background work gets connections, until the application has none left. */
  public ConnectionSource forBackground() {
    return new Borrower(new WeakReference<>(this), new AtomicBoolean());
  }

  /** Nothing touches the connection, or closes it, before it is known to be ours alone. */
  private Connection borrow() throws SQLException {
    if (ledger.isShared()) {
      throw Unavailable.SHARED_SOURCE.exception();
    }
    // The server would log its refusal.
    if (connectionLimit.getAsInt() <= 1 && ledger.connectsEachTime() && isInUse()) {
      throw Unavailable.NO_SLOT.exception();
    }
    Connection handle = opener.call();
    if (!handle.isWrapperFor(BaseConnection.class)) {
      handle.close();
      throw Unavailable.LEADS_ELSEWHERE.exception();
    }
    BaseConnection physical = handle.unwrap(BaseConnection.class);
    // A routing data source may lead elsewhere when it is asked from a thread of ours.
    boolean elsewhere = !identityOf(physical).equals(identity);
    if (elsewhere || !ledger.borrow(physical)) {
      if (!lentAnywhere.test(physical)) {
        handle.close();
      }
      throw (elsewhere ? Unavailable.LEADS_ELSEWHERE : Unavailable.SHARED_SOURCE).exception();
    }
    callers.countBorrowed(1);
    Connection borrowed = watched(handle, physical);
    if (physical.getTransactionState() != TransactionState.IDLE) {
      borrowed.close();
      throw Unavailable.SHARED_SOURCE.exception();
    }
    return borrowed;
  }

  private Connection watched(Connection handle, BaseConnection physical) {
    AtomicBoolean closed = new AtomicBoolean();
    return (Connection)
        Proxy.newProxyInstance(
            SharedSource.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("close") && !closed.getAndSet(true)) {
                callers.countBorrowed(-1);
                ledger.giveBack(physical);
              }
              return DeferredConnection.forward(handle, method, arguments);
            });
  }

  /** The catalog pool outlives an application, so it must not keep the data source alive. */
  private record Borrower(WeakReference<SharedSource> reference, AtomicBoolean abandoned)
      implements ConnectionSource {
    @Override
    public Connection open() throws SQLException {
      SharedSource source = reference.get();
      if (source == null) {
        throw Unavailable.CLOSED.exception();
      }
      return source.borrow();
    }

    @Override
    public Instant loggedIn() {
      SharedSource source = reference.get();
      return source == null ? Instant.MIN : source.loggedIn;
    }

    @Override
    public boolean lends() {
      SharedSource source = reference.get();
      return source == null || source.ledger.wrapsConnections();
    }

    @Override
    public boolean isWanted(Duration patience) {
      SharedSource source = reference.get();
      return source != null
          && (source.ledger.isShared()
              || (!source.ledger.connectsEachTime() && source.callers.haveWaited(patience)));
    }

    @Override
    public boolean isAbandoned() {
      SharedSource source = reference.get();
      if (source == null || !source.isInUse()) {
        abandoned.set(true);
      }
      return abandoned.get();
    }
  }
}
