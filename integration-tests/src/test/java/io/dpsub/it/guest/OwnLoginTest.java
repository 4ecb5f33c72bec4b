package io.dpsub.it.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestRole;
import io.dpsub.it.server.TestServer;
import io.dpsub.jdbc.DpsubDataSource;
import io.dpsub.monitor.Monitor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

/** Whose credentials our own connections use, and how often they try them. */
class OwnLoginTest extends GuestFixture {
  private static final String ALWAYS = "dpsub.mode=always";

  private static boolean rewrites(Connection connection) throws SQLException {
    long before = Monitor.global().getRewritten();
    assertThat(ask(connection, WrappedSourceTest.JOIN)).isEqualTo("100");
    return Monitor.global().getRewritten() > before;
  }

  @Test
  void aRefusedLoginIsNotRepeatedUntilTheApplicationConnectsAgain() throws Exception {
    TestServer server = closing(TestServer.own());
    TestDatabase database = database(server);
    TestRole role = database.createRole();
    Connection old = closing(role.connectDpsub(ALWAYS));
    Connection unusedSoFar = closing(role.connectDpsub(ALWAYS));
    database.execute("ALTER ROLE " + role.name() + " PASSWORD 'changed'");

    assertThat(rewrites(old)).isFalse();
    // Longer than the pause after any other failure.
    Thread.sleep(1200);
    assertThat(rewrites(old)).isFalse();
    assertThat(rewrites(unusedSoFar)).isFalse();
    assertThat(errorsInLog(server)).singleElement().asString().contains("password");

    ask(closing(role.connectDpsub(ALWAYS, "password=changed")), WrappedSourceTest.JOIN);
    eventually(() -> rewrites(old));
    assertThat(errorsInLog(server)).hasSize(1);
  }

  @Test
  void aWrappedSourceIsTriedAgainAfterItsNextConnection() throws Exception {
    TestDatabase database = database(TestServer.shared());
    TestRole role = database.createRole();
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(role.url());
    DataSource wrapped =
        DpsubDataSource.wrap(
            source,
            Map.of("dpsub.stateDir", database.stateDir().toString(), "dpsub.mode", "always"));
    Connection old = closing(wrapped.getConnection());
    database.execute("ALTER ROLE " + role.name() + " NOLOGIN");
    assertThat(rewrites(old)).isFalse();

    database.execute("ALTER ROLE " + role.name() + " LOGIN");
    closing(wrapped.getConnection());
    eventually(() -> rewrites(old));
  }

  /** The file names nothing but the test's own server, and the source connects only there. */
  @Test
  void inheritsNothingFromTheApplicationsHikariFile(@TempDir Path folder) throws Exception {
    TestDatabase database = database(TestServer.shared());
    database.execute("CREATE TABLE inits (n int)");
    Path file =
        Files.writeString(
            folder.resolve("hikari.properties"),
            """
            jdbcUrl=%s
            driverClassName=org.postgresql.Driver
            username=%s
            password=of the file
            connectionInitSql=INSERT INTO public.inits VALUES (1)
            schema=elsewhere
            autoCommit=false
            transactionIsolation=TRANSACTION_SERIALIZABLE
            """
                .formatted(database.url(), database.user()));
    System.setProperty("hikaricp.configurationFile", file.toString());
    closing(() -> System.clearProperty("hikaricp.configurationFile"));

    String session =
        "SELECT concat_ws(' ', current_schema, current_setting('transaction_isolation'),"
            + " (SELECT count(*) FROM public.inits))";
    assertThat(
            pool(database.url()).submit(own -> ask(own, session) + " " + own.getAutoCommit()).get())
        .isEqualTo("public read committed 0 true");
  }
}
