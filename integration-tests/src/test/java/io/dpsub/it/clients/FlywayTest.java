package io.dpsub.it.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.junit.jupiter.api.Test;

class FlywayTest {
  @Test
  void migratesThroughADataSourceAndAJoinOfANewTableIsRewritten() throws Exception {
    try (Shop shop = new Shop();
        HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(shop.url());
      pool.setMaximumPoolSize(3);
      Flyway flyway =
          Flyway.configure()
              .dataSource(pool)
              .locations("classpath:clients/migrations")
              .baselineOnMigrate(true)
              .load();

      assertThat(flyway.migrate().migrationsExecuted).isEqualTo(2);
      assertThat(flyway.migrate().migrationsExecuted).isZero();
      try (Connection connection = shop.database().connect()) {
        assertThat(Shop.column(connection, "SELECT count(*) FROM audit")).containsExactly("200");
      }
      shop.assertRewrittenRuns(1);
    }
  }

  @Test
  void migratesThroughTheNamedDriverAndThePlainUrl() throws Exception {
    try (Shop shop = new Shop()) {
      Flyway flyway =
          Flyway.configure()
              .configuration(
                  Map.of("flyway.url", shop.plainUrl(), "flyway.driver", Shop.NAMED_DRIVER))
              .locations("classpath:clients/migrations")
              .javaMigrations(new ReadingMigration())
              .baselineOnMigrate(true)
              .load();

      assertThat(flyway.migrate().migrationsExecuted).isEqualTo(3);
      shop.assertRewrittenRuns(2);
    }
  }

  /** The reason why docs/clients.md asks for the plain URL. */
  @Test
  void knowsOnlyItsOwnListOfUrlPrefixes() {
    assertThatThrownBy(
            () ->
                Flyway.configure()
                    .dataSource("jdbc:dpsub:postgresql://localhost/shop", "app", "")
                    .getDataSource())
        .hasMessageContaining("No Flyway database plugin found to handle");
  }

  private static final class ReadingMigration implements JavaMigration {
    @Override
    public MigrationVersion getVersion() {
      return MigrationVersion.fromVersion("9");
    }

    @Override
    public String getDescription() {
      return "read";
    }

    @Override
    public Integer getChecksum() {
      return 0;
    }

    @Override
    public boolean canExecuteInTransaction() {
      return true;
    }

    @Override
    public void migrate(Context context) throws SQLException {
      Shop.queryArrayAndJsonb(context.getConnection());
    }
  }
}
