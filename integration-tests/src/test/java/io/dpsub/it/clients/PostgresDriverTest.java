package io.dpsub.it.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.dpsub.it.advisor.NewJvm;
import io.dpsub.jdbc.PostgresDriver;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.postgresql.jdbc.PgConnection;

class PostgresDriverTest {
  private final Driver driver = new PostgresDriver();

  @Test
  void ofTwoPoolsWithOneUrlOnlyThatWhichNamesTheClassIsServed() throws Exception {
    try (Shop shop = new Shop();
        HikariDataSource naming = new HikariDataSource();
        HikariDataSource other = new HikariDataSource()) {
      naming.setDriverClassName(Shop.NAMED_DRIVER);
      for (HikariDataSource pool : List.of(naming, other)) {
        pool.setJdbcUrl(shop.plainUrl());
        pool.setMaximumPoolSize(1);
        try (Connection connection = pool.getConnection()) {
          Shop.queryArrayAndJsonb(connection);
        }
        shop.assertRewrittenRuns(1);
      }
    }
  }

  @Test
  void takesOptionsAsPropertiesAndTakesOurOwnUrls() throws Exception {
    Properties properties = new Properties();
    try (Shop shop = new Shop()) {
      properties.putAll(shop.options());
      try (Connection plain = driver.connect(shop.database().url(), properties);
          Connection prefixed = driver.connect(shop.url(), null)) {
        Shop.queryLines(plain);
        Shop.queryLines(prefixed);
        assertThat(plain.getMetaData().getURL()).startsWith("jdbc:postgresql:");
      }
      shop.assertRewrittenRuns(2);
    }
  }

  @Test
  void driverManagerNeverHandsItAPlainUrl() throws Exception {
    try (Shop shop = new Shop();
        Connection connection = DriverManager.getConnection(shop.plainUrl())) {
      assertThat(connection).isInstanceOf(PgConnection.class);
      assertThat(DriverManager.getDriver(shop.plainUrl()))
          .isInstanceOf(org.postgresql.Driver.class);
    }
  }

  @Test
  void refusesABadOptionAndLeavesOtherUrlsAlone() throws Exception {
    assertThatThrownBy(() -> driver.connect("jdbc:postgresql:shop?dpsub.mode=quick", null))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("22023"));
    assertThatThrownBy(() -> driver.acceptsURL(null)).isInstanceOf(SQLException.class);
    assertThat(driver.acceptsURL("jdbc:h2:mem:jdbc:postgresql:")).isFalse();
    assertThat(driver.connect("jdbc:h2:mem:", null)).isNull();
    assertThat(driver.getPropertyInfo("jdbc:postgresql:shop?dpsub.mode=off", null))
        .extracting(info -> info.name + "=" + info.value)
        .contains("dpsub.mode=off", "prepareThreshold=5");
  }

  @Test
  void isRegisteredOnlyOnceNamedAndStopsWhenDeregistered() throws Exception {
    try (Shop shop = new Shop()) {
      List<String> options =
          List.of(
              "-XX:TieredStopAtLevel=1",
              "-Ddpsub.mode=always",
              "-Ddpsub.stateDir=" + shop.database().stateDir());
      assertThat(NewJvm.run(NamingProgram.class, options, shop.database().url()))
          .containsSubsequence(
              "registered before it is named: false",
              "registered after it is named: true",
              "without pgjdbc: No suitable driver",
              "without pgjdbc: 08001",
              "MBeans while it runs: 1",
              "MBeans after deregistering: 0");
      shop.assertRewrittenRuns(1);
    }
  }
}
