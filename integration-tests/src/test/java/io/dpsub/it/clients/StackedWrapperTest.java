package io.dpsub.it.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.p6spy.engine.common.StatementInformation;
import com.p6spy.engine.event.SimpleJdbcEventListener;
import com.p6spy.engine.spy.P6DataSource;
import io.dpsub.jdbc.DpsubDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** P6Spy stands for the wrappers that log, trace or fail over. */
class StackedWrapperTest {
  @BeforeAll
  static void keepP6SpyFromWritingALogFile() {
    System.setProperty("p6spy.config.modulelist", "com.p6spy.engine.spy.P6SpyFactory");
    System.setProperty("p6spy.config.jmx", "false");
  }

  @Test
  void anotherPrefixGoesInFrontOfOurs() throws Exception {
    try (Shop shop = new Shop();
        Connection connection =
            DriverManager.getConnection(shop.url().replace("jdbc:", "jdbc:p6spy:"))) {
      Shop.queryLines(connection);
      shop.assertRewrittenRuns(1);
      assertThat(connection.unwrap(PGConnection.class).getBackendPID()).isPositive();
    }
  }

  @Test
  void anotherPrefixBehindOursIsRefusedWithTheReason() {
    assertThatThrownBy(
            () -> DriverManager.getConnection("jdbc:dpsub:p6spy:postgresql://localhost/shop"))
        .hasMessageContaining("starts with jdbc:dpsub:postgresql:");
  }

  /** The reason why docs/deployments.md puts other wrappers in front. */
  @Test
  void aWrapperBehindUsSeesNoRewrite() throws Exception {
    try (Shop shop = new Shop()) {
      PGSimpleDataSource plain = new PGSimpleDataSource();
      plain.setUrl(shop.database().url());
      List<String> seen = new CopyOnWriteArrayList<>();
      P6DataSource spied = new P6DataSource(plain);
      spied.setJdbcEventListenerFactory(() -> recordingTo(seen));
      DataSource source = DpsubDataSource.wrap(spied, shop.options());

      try (Connection connection = source.getConnection()) {
        Shop.queryLines(connection);
        assertThat(seen).noneMatch(sql -> sql.contains("/* dpsub:"));
        connection.setAutoCommit(false);
        Shop.queryLines(connection);
        assertThat(seen).noneMatch(sql -> sql.contains("/* dpsub:"));
      }
      shop.assertRewrittenRuns(2);
    }
  }

  private static SimpleJdbcEventListener recordingTo(List<String> seen) {
    return new SimpleJdbcEventListener() {
      @Override
      public void onAfterAnyExecute(StatementInformation statement, long nanos, SQLException e) {
        seen.add(statement.getSql());
      }
    };
  }
}
