package io.dpsub.it.jdbc;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.isRewritten;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.dpsub.config.Option;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.jdbc.DpsubDataSource;
import io.dpsub.jdbc.DpsubDriver;
import io.dpsub.jdbc.capture.CapturedQuery;
import io.dpsub.jdbc.capture.Workload;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.jdbc.PgConnection;

/** The ways to connect, and what is left behind. */
class DriverTest {
  private static final String JOIN = Shop.join("r.id = 3");
  @AutoClose private static TestDatabase database;

  @BeforeAll
  static void create() throws SQLException {
    database = Shop.create(TestServer.shared());
  }

  @Test
  void theUrlWinsOverPropertiesAndACommentOverBoth() throws SQLException {
    Properties properties = new Properties();
    properties.put("dpsub.mode", "always");
    try (Connection always = DriverManager.getConnection(database.dpsubUrl(), properties);
        Connection off =
            DriverManager.getConnection(database.dpsubUrl("dpsub.mode=off"), properties)) {
      assertThat(isRewritten(always, JOIN)).isTrue();
      assertThat(isRewritten(always, "/* dpsub:off */ " + JOIN)).isFalse();
      assertThat(isRewritten(off, JOIN)).isFalse();
      assertThat(isRewritten(off, JOIN + " /* DPSUB:ALWAYS */")).isTrue();
    }
    properties.put("dpsub.minTables", 4);
    try (Connection choosy = DriverManager.getConnection(database.dpsubUrl(), properties)) {
      assertThat(isRewritten(choosy, JOIN)).isFalse();
    }
  }

  @Test
  void refusesWhatItDoesNotKnow() throws SQLException {
    assertThatThrownBy(() -> database.connectDpsub("dpsub.Mode=off"))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("dpsub.mode, dpsub.learn");
    assertThatThrownBy(() -> database.connectDpsub("dpsub.mode=on"))
        .hasMessageContaining("auto, always, off");
    assertThatThrownBy(() -> DriverManager.getConnection("jdbc:dpsub:mysql://localhost/shop"))
        .hasMessageContaining("jdbc:dpsub:postgresql:");
    assertThat(new DpsubDriver().connect(database.url(), null)).isNull();
  }

  @Test
  void describesPgjdbcsPropertiesAndOurs() throws SQLException {
    Function<DriverPropertyInfo[], List<String>> shown =
        all -> Stream.of(all).map(info -> info.name + "=" + info.value).toList();
    List<String> theirs =
        shown.apply(
            new org.postgresql.Driver()
                .getPropertyInfo(database.url("ssl=false"), new Properties()));
    assertThat(
            shown.apply(
                new DpsubDriver()
                    .getPropertyInfo(database.dpsubUrl("ssl=false", "dpsub.mode=off"), null)))
        .startsWith(theirs.toArray(String[]::new))
        .contains("dpsub.mode=off", "dpsub.minTables=1");
    assertThat(new DpsubDriver().getPropertyInfo("", null))
        .hasSize(theirs.size() + Option.values().length);
  }

  @ParameterizedTest
  @ValueSource(strings = {"crdb_version:CockroachDB", "server_version_num:80002"})
  void aServerThatOnlySpeaksTheProtocolGetsPgjdbcItself(String announcement) throws SQLException {
    try (Connection connection =
        database.connectDpsub(Wire.with("socketFactoryArg=" + announcement, "dpsub.mode=always"))) {
      assertThat(connection).isInstanceOf(PgConnection.class);
    }
  }

  @Test
  void aPoolCanUseTheDataSourceByName() throws SQLException {
    HikariConfig config = new HikariConfig();
    config.setDataSourceClassName(DpsubDataSource.class.getName());
    config.addDataSourceProperty("url", database.dpsubUrl("dpsub.mode=always"));
    config.setUsername(database.user());
    config.setMaximumPoolSize(1);
    try (HikariDataSource pool = new HikariDataSource(config);
        Connection connection = pool.getConnection()) {
      assertThat(isRewritten(connection, JOIN)).isTrue();
    }
  }

  @Test
  void wrapsAPlainDataSourceOrAPool() throws SQLException {
    Map<String, String> options =
        Map.of("dpsub.mode", "always", "dpsub.stateDir", database.stateDir().toString());
    PGSimpleDataSource plain = new PGSimpleDataSource();
    plain.setUrl(database.url(Wire.with()));
    try (Connection connection = DpsubDataSource.wrap(plain, options).getConnection()) {
      assertThat(isRewritten(connection, JOIN)).isTrue();
    }
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSource(plain);
      pool.setMaximumPoolSize(3);
      pool.setAutoCommit(false);
      DataSource wrapped = DpsubDataSource.wrap(pool, options);
      assertThat(wrapped.unwrap(HikariDataSource.class)).isSameAs(pool);
      for (int loan = 0; loan < 3; loan++) {
        try (Connection connection = wrapped.getConnection()) {
          assertThat(connection.unwrap(BaseConnection.class).getTransactionState())
              .isEqualTo(TransactionState.IDLE);
          Queries.execute(connection, "ANALYZE region");
          connection.commit();
          assertThat(isRewritten(connection, JOIN)).isTrue();
          assertThat(
                  column(
                      connection,
                      "SELECT current_setting('lock_timeout') || current_setting('search_path')"))
              .containsExactly("0\"$user\", public");
        }
      }
    }
  }

  @Test
  void capturesAWorkloadThatRunsAgain(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("workload.jsonl");
    List<String> answer;
    try (Connection connection = database.connectDpsub("dpsub.mode=off", "dpsub.capture=" + file);
        PreparedStatement join =
            connection.prepareStatement(
                Shop.join(
                    "r.id = ANY (?) AND p.day > ? AND c.name <> ALL (?) AND ? IS NULL AND p.id > ?"))) {
      join.setArray(1, connection.createArrayOf("int4", new Integer[] {3, 4}));
      join.setDate(2, java.sql.Date.valueOf("2024-02-01"));
      join.setObject(3, new String[] {"customer 2", "a \"quoted\\"});
      join.setNull(4, Types.INTEGER);
      join.setObject(5, "50", Types.OTHER);
      answer = column(join.executeQuery());
      column(connection, "SELECT 'not a join'");
    }
    List<CapturedQuery> captured = Workload.read(file);
    assertThat(captured).hasSize(1);
    try (Connection connection = database.connect();
        PreparedStatement again = connection.prepareStatement(captured.get(0).sql())) {
      for (int i = 0; i < 5; i++) {
        again.setObject(i + 1, captured.get(0).parameters().get(i));
      }
      assertThat(column(again.executeQuery())).isNotEmpty().isEqualTo(answer);
    }
  }

  /** In a JVM of its own, since the other tests need the driver. */
  @Test
  void noThreadKeepsTheJvmAliveOrOutlivesTheDriver() throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Deregistering.class.getName(),
                database.dpsubUrl())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(process.waitFor(90, TimeUnit.SECONDS)).isTrue();
      assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
          .contains("rewritten: true", "keeping the JVM alive: []", "left over: []", "MBeans: []");
    } finally {
      process.destroyForcibly();
    }
  }
}
