package io.dpsub.it.guest;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.dpsub.evaluate.side.Admission;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.jdbc.DpsubDataSource;
import io.dpsub.monitor.Monitor;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.collect.StatisticsCollector;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Our background work shares a wrapped data source with the application. */
class WrappedSourceTest extends GuestFixture {
  static final String JOIN =
      IntStream.range(1, 10)
          .mapToObj(i -> " JOIN items i%d ON i%d.id = i%d.next".formatted(i, i, i - 1))
          .collect(Collectors.joining("", "SELECT count(*) FROM items i0", ""));

  private TestDatabase database;
  private Connection observer;

  @BeforeEach
  void connect() throws SQLException {
    database = database(TestServer.shared());
    observer = closing(database.connect());
  }

  private DataSource wrap(DataSource source, String mode) {
    return DpsubDataSource.wrap(
        source, Map.of("dpsub.stateDir", database.stateDir().toString(), "dpsub.mode", mode));
  }

  private HikariDataSource hikari(int size) {
    HikariDataSource pool = closing(new HikariDataSource());
    pool.setJdbcUrl(database.url());
    pool.setMaximumPoolSize(size);
    pool.setAutoCommit(false);
    return pool;
  }

  /** A handle that is closed measures through the source that is still in use. */
  private StatisticsCollector borrowingFrom(DataSource wrapped) throws SQLException {
    StatisticsCollector pool = pool(database.url());
    pool.close();
    try (Connection connection = wrapped.getConnection()) {
      ask(connection, JOIN);
    }
    return pool;
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "always"})
  void aSingleConnectionIsNeverTouched(String mode) throws Exception {
    Connection only = closing(database.connect());
    only.setAutoCommit(false);
    DataSource wrapped = wrap(new SingleConnectionDataSource(only, true), mode);
    String state =
        "SELECT current_setting('search_path') || current_setting('transaction_read_only')";
    String before = ask(only, state);
    for (int i = 0; i < 30; i++) {
      try (Connection connection = wrapped.getConnection()) {
        ask(connection, "INSERT INTO items VALUES (%1$d, %1$d)".formatted(1000 + i));
        assertThat(ask(connection, JOIN)).isEqualTo(Integer.toString(101 + i));
        ask(connection, "EXPLAIN DPSUB " + JOIN);
        assertThat(ask(connection, state)).isEqualTo(before);
      }
    }
    only.rollback();
    assertThat(ask(observer, "SELECT count(*) FROM items")).isEqualTo("100");
    assertThat(only.getAutoCommit()).isFalse();
  }

  @Test
  void aSingleConnectionIsNotBorrowedEvenWhileItRests() throws Exception {
    Connection only = closing(database.connect());
    StatisticsCollector pool =
        borrowingFrom(wrap(new SingleConnectionDataSource(only, true), "always"));
    assertThat(begin(pool, ServerSession.read(only)))
        .isEqualTo(new Admission.Refused(Reason.SHARED_CONNECTION));
  }

  @Test
  void aSingleConnectionThatDoesNotIgnoreCloseIsNotClosed() throws Exception {
    Connection only = closing(database.connect());
    Connection connection =
        wrap(new SingleConnectionDataSource(only, false), "always").getConnection();
    assertThat(ask(connection, JOIN)).isEqualTo("100");
    StatisticsCollector.shutDownAll();
    assertThat(only.isClosed()).isFalse();
  }

  @Test
  void aPoolOfTwoIsWholeAgainAfterStatisticsAreRead() throws Exception {
    HikariDataSource pool = hikari(2);
    // Less than the time for which idle connections of our own are kept.
    pool.setConnectionTimeout(3000);
    DataSource wrapped = wrap(pool, "always");
    try (Connection first = wrapped.getConnection()) {
      eventually(() -> rewrites(first));
      try (Connection second = wrapped.getConnection()) {
        assertThat(second.getAutoCommit()).isFalse();
        assertThat(second.getNetworkTimeout()).isZero();
        assertThat(ask(second, "SHOW transaction_read_only")).isEqualTo("off");
      }
    }
  }

  private static boolean rewrites(Connection connection) throws SQLException {
    long before = Monitor.global().getRewritten();
    assertThat(ask(connection, JOIN)).isEqualTo("100");
    return Monitor.global().getRewritten() > before;
  }

  @Test
  void aPoolWithNothingToSpareDoesNotCostTheTransaction() throws Exception {
    try (Connection connection = wrap(hikari(1), "always").getConnection()) {
      ask(connection, "SET idle_in_transaction_session_timeout = '4s'");
      ask(connection, "INSERT INTO items VALUES (0, 0)");
      assertThat(ask(connection, JOIN)).isEqualTo("101");
      connection.commit();
    }
    assertThat(ask(observer, "SELECT count(*) FROM items")).isEqualTo("101");
  }

  @Test
  void aMeasurementGivesItsConnectionsBackToAStarvedPool() throws Exception {
    DataSource wrapped = wrap(hikari(3), "always");
    MeasuringTransaction transaction =
        measuring(borrowingFrom(wrapped), ServerSession.read(observer));
    CompletableFuture<Reason> stopped = runUntilStopped(transaction, observer);
    for (int i = 0; i < 3; i++) {
      Connection connection = closing(wrapped.getConnection());
      assertThat(connection.getAutoCommit()).isFalse();
      assertThat(ask(connection, "SHOW application_name")).doesNotContain("dpsub");
      ask(connection, "INSERT INTO items VALUES (0, 0)");
    }
    assertThat(stopped.get()).isEqualTo(Reason.POOL_NEEDED);
  }

  @Test
  void anotherBorrowersSettingsDoNotReachAMeasurement() throws Exception {
    HikariDataSource pool = hikari(3);
    pool.setAutoCommit(true);
    pool.setConnectionInitSql(
        "SET enable_hashjoin = off; SET ROLE " + database.createRole().name());
    MeasuringTransaction transaction =
        measuring(borrowingFrom(wrap(pool, "always")), ServerSession.read(observer));
    assertThat(
            ask(
                transaction.connection(),
                "SELECT current_setting('enable_hashjoin') || current_user"))
        .isEqualTo("on" + database.user());
  }

  @Test
  void aSourceThatDoesNotPoolEndsMeasuringWithItsLastConnection() throws Exception {
    DataSource wrapped = wrap(simple(database), "always");
    Connection last = wrapped.getConnection();
    MeasuringTransaction transaction =
        measuring(borrowingFrom(wrapped), ServerSession.read(observer));
    CompletableFuture<Reason> stopped = runUntilStopped(transaction, observer);
    last.close();
    assertThat(stopped.get()).isEqualTo(Reason.LAST_CONNECTION_CLOSED);
    assertThat(rewrites(closing(wrapped.getConnection()))).isTrue();
  }

  @Test
  void aRoutingSourceLeadsUsNowhereElse() throws Exception {
    TestDatabase fallback = database(TestServer.shared());
    Thread application = Thread.currentThread();
    AbstractRoutingDataSource routing =
        new AbstractRoutingDataSource() {
          @Override
          protected Object determineCurrentLookupKey() {
            return Thread.currentThread().equals(application);
          }
        };
    routing.setTargetDataSources(Map.of(true, simple(database), false, simple(fallback)));
    routing.afterPropertiesSet();
    DataSource wrapped = wrap(routing, "always");
    Connection connection = closing(wrapped.getConnection());
    assertThat(rewrites(connection)).isFalse();
    assertThat(begin(borrowingFrom(wrapped), ServerSession.read(observer)))
        .isEqualTo(new Admission.Refused(Reason.OTHER_SERVER));
  }

  @Test
  void aLazyConnectionIsRoutedAsLateAsWithoutUs() throws Exception {
    TestDatabase replica = database(TestServer.shared());
    LazyConnectionDataSourceProxy lazy = new LazyConnectionDataSourceProxy(simple(database));
    lazy.setReadOnlyDataSource(simple(replica));
    DataSource wrapped = wrap(lazy, "always");
    Connection reader = closing(wrapped.getConnection());
    reader.setReadOnly(true);
    assertThat(ask(reader, "SELECT current_database()")).isEqualTo(replica.name());
    Connection writer = closing(wrapped.getConnection());
    eventually(() -> rewrites(writer));
    assertThat(ask(writer, "SELECT current_database()")).isEqualTo(database.name());
  }

  @Test
  void aWrapperThatSwapsItsConnectionGetsEveryStatement() throws Exception {
    AtomicReference<Connection> target = new AtomicReference<>(closing(database.connect()));
    Connection swapping =
        (Connection)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) -> method.invoke(target.get(), arguments));
    Thread application = Thread.currentThread();
    DataSource source =
        new DelegatingDataSource(simple(database)) {
          @Override
          public Connection getConnection() throws SQLException {
            return Thread.currentThread().equals(application) ? swapping : super.getConnection();
          }
        };
    Connection connection = closing(wrap(source, "always").getConnection());
    eventually(() -> rewrites(connection));
    target.set(database.connect());
    connection.setAutoCommit(false);
    ask(connection, "INSERT INTO items VALUES (0, 0)");
    assertThat(ask(connection, JOIN)).isEqualTo("101");
  }

  @Test
  void theOptionsOfASourceThatDoesNotPoolDoNotReachTheSideConnection() throws Exception {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(database.url("autosave=always", "readOnly=true", "ApplicationName=shop"));
    DataSource wrapped = wrap(source, "always");
    closing(wrapped.getConnection());
    MeasuringTransaction transaction =
        measuring(borrowingFrom(wrapped), ServerSession.read(observer));
    assertThat(ask(transaction.connection(), "SHOW transaction_isolation"))
        .isEqualTo("repeatable read");
    // A connection that was closed is listed until its process has ended.
    eventually(() -> count(observer, "true") == 2);
  }

  private static DataSource simple(TestDatabase database) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(database.url());
    return source;
  }
}
