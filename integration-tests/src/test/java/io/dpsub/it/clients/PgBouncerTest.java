package io.dpsub.it.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.pin.ServerSession;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PgBouncerTest {
  /** PgBouncer before 1.21 cannot carry named statements from one transaction to the next. */
  private static final String UNNAMED_STATEMENTS = "&prepareThreshold=0";

  private static final String SESSION =
      "SELECT pg_backend_pid() || ' ' || name || '=' || setting FROM pg_settings ORDER BY name";

  @Test
  void noSettingReachesAnotherClientOfTheSameServerConnection(@TempDir Path directory)
      throws Exception {
    try (Shop shop = new Shop();
        PgBouncer bouncer = new PgBouncer(shop.database(), directory)) {
      String url = shop.urlThrough(bouncer.address(), UNNAMED_STATEMENTS);
      try (Connection other = DriverManager.getConnection(url.replace("jdbc:dpsub:", "jdbc:"))) {
        List<String> untouched = Shop.column(other, SESSION);
        try (Connection ours = DriverManager.getConnection(url)) {
          Shop.queryLines(ours);
          assertThat(Shop.column(other, SESSION)).as("after autocommit").isEqualTo(untouched);

          ours.setAutoCommit(false);
          Shop.queryLines(ours);
          ours.commit();
          assertThat(Shop.column(other, SESSION)).as("after a commit").isEqualTo(untouched);

          Shop.queryLines(ours);
          ours.rollback();
          assertThat(Shop.column(other, SESSION)).as("after a rollback").isEqualTo(untouched);
          shop.assertRewrittenRuns(3);

          ours.setAutoCommit(true);
          assertThatThrownBy(() -> Shop.queryLines(ours, Shop.DIVIDING_BY_ZERO))
              .isInstanceOfSatisfying(
                  SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("22012"));
          assertThat(Shop.column(other, SESSION)).as("after an error").isEqualTo(untouched);
        }
      }
    }
  }

  @Test
  void aBackendBehindThePoolerIsNeverCancelled(@TempDir Path directory) throws Exception {
    try (Shop shop = new Shop();
        PgBouncer bouncer = new PgBouncer(shop.database(), directory);
        Connection connection =
            DriverManager.getConnection(shop.urlThrough(bouncer.address(), UNNAMED_STATEMENTS))) {
      assertThat(ServerSession.read(connection).process()).isZero();
    }
  }

  /** The application holds the only server connection, so the catalog cannot be read. */
  @Test
  void aFullPoolCostsTheRewriteAndNotTheAnswer(@TempDir Path directory) throws Exception {
    try (Shop shop = new Shop();
        PgBouncer bouncer = new PgBouncer(shop.database(), directory)) {
      String url =
          shop.urlThrough(bouncer.address(), UNNAMED_STATEMENTS)
              .replace("mode=always", "mode=auto");
      try (Connection connection = DriverManager.getConnection(url)) {
        connection.setAutoCommit(false);
        Shop.column(connection, "SELECT 1");
        Shop.queryLines(connection);
        connection.commit();
      }
    }
  }
}
