package io.dpsub.it.jdbc;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.jdbc.DpsubDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** Transactions that pgjdbc or a pool would keep alive. They hold for every supported pgjdbc. */
class LostWritesTest {
  private static final String JOIN = Shop.join("r.id = 3");
  private static final String WRITE = "INSERT INTO note (body) VALUES ('kept')";
  private TestDatabase database;

  @BeforeEach
  void create() throws SQLException {
    database = Shop.create(TestServer.shared());
  }

  @AfterEach
  void drop() {
    database.close();
  }

  private List<String> notes() throws SQLException {
    try (Connection other = database.connect()) {
      return column(other, "SELECT body FROM note");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "autosave=conservative",
        "autosave=always",
        "autosave=conservative&preferQueryMode=extendedCacheEverything"
      })
  void autosaveSurvivesAHiddenDeallocateAll(String settings) throws SQLException {
    database.execute(
        "CREATE FUNCTION forget() RETURNS void LANGUAGE plpgsql"
            + " AS $$ BEGIN EXECUTE 'DEALLOCATE ALL'; END $$");
    try (Connection connection =
            database.connectDpsub((settings + "&dpsub.mode=always").split("&"));
        PreparedStatement join = connection.prepareStatement(JOIN)) {
      assertThat(Queries.isRewritten(connection, JOIN)).isTrue();
      connection.setAutoCommit(false);
      execute(connection, WRITE);
      for (int run = 0; run < 8; run++) {
        assertThat(column(join.executeQuery())).hasSize(10);
      }
      execute(connection, "SELECT forget()");
      execute(connection, WRITE);
      assertThat(column(join.executeQuery())).hasSize(10);
      connection.commit();
    }
    assertThat(notes()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"simple", "extendedForPrepared", "extended"})
  void pgjdbcCleansUpOnlyItsOwnSavepoints(String queryMode) throws SQLException {
    try (Connection connection =
            database.connectDpsub(
                "dpsub.mode=always",
                "autosave=always",
                "cleanupSavepoints=true",
                "preferQueryMode=" + queryMode);
        PreparedStatement join = connection.prepareStatement(JOIN)) {
      connection.setAutoCommit(false);
      for (int run = 0; run < 3; run++) {
        execute(connection, WRITE);
        assertThat(Queries.isRewritten(connection, JOIN)).isTrue();
        assertThat(column(join.executeQuery())).hasSize(10);
        assertThat(column(connection, Scenes.failingWhenPinned("r.id = 3"))).hasSize(10);
      }
      connection.commit();
    }
    assertThat(notes()).hasSize(3);
  }

  private HikariDataSource pool(boolean autoCommit) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(database.url("prepareThreshold=1", "autosave=conservative"));
    pool.setMaximumPoolSize(4);
    pool.setAutoCommit(autoCommit);
    return pool;
  }

  private DataSource wrap(DataSource pool) throws SQLException {
    return DpsubDataSource.wrap(
        pool, Map.of("dpsub.mode", "always", "dpsub.stateDir", database.stateDir().toString()));
  }

  @Test
  void aPoolNeverSeesAnErrorThatIsHealed() throws SQLException {
    try (HikariDataSource pool = pool(false);
        Connection connection = wrap(pool).getConnection();
        PreparedStatement join = connection.prepareStatement(JOIN)) {
      execute(connection, WRITE);
      assertThat(Queries.isRewritten(connection, JOIN)).isTrue();
      join.execute();
      join.execute();
      connection.commit();
      database.execute("ALTER TABLE region ALTER name TYPE varchar(30)");
      execute(connection, WRITE);
      assertThat(column(join.executeQuery())).hasSize(10);
      connection.commit();
    }
    assertThat(notes()).hasSize(2);
  }

  @Test
  void aPoolStillEndsWhatAFormLeftOpen() throws SQLException {
    try (HikariDataSource pool = pool(false)) {
      ResultSet rows;
      int backend;
      try (Connection connection = wrap(pool).getConnection()) {
        backend = connection.unwrap(PGConnection.class).getBackendPID();
        assertThat(Queries.isRewritten(connection, JOIN)).isTrue();
        connection.commit();
        Statement unclosed = connection.createStatement();
        unclosed.setFetchSize(2);
        rows = unclosed.executeQuery(JOIN);
      }
      assertThat(rows.isClosed()).isTrue();
      try (Connection other = database.connect()) {
        assertThat(column(other, "SELECT state FROM pg_stat_activity WHERE pid = " + backend))
            .containsExactly("idle");
      }
    }
  }
}
