package io.dpsub.it.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.persistence.EntityManager;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceProperties;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.EmbeddedDatabaseConnection;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

class SpringBootTest {
  @EnableAutoConfiguration
  static class Application {}

  @ParameterizedTest(name = "plain URL: {0}")
  @ValueSource(booleans = {true, false})
  void namingTheDriverServesFlywayJdbcTemplateAndJpa(boolean plain) throws Exception {
    try (Shop shop = new Shop();
        ConfigurableApplicationContext context =
            new SpringApplicationBuilder(Application.class)
                .properties(
                    Map.of(
                        "spring.datasource.url",
                        plain ? shop.plainUrl() : shop.url(),
                        "spring.datasource.driver-class-name",
                        plain ? Shop.NAMED_DRIVER : "io.dpsub.jdbc.DpsubDriver",
                        "spring.datasource.hikari.maximum-pool-size",
                        3,
                        "spring.flyway.locations",
                        "classpath:clients/migrations",
                        "spring.flyway.baseline-on-migrate",
                        true,
                        "spring.main.web-application-type",
                        "none",
                        "spring.main.banner-mode",
                        "off",
                        "spring.mustache.check-template-location",
                        false))
                .run()) {
      int inMigrations = 1;
      shop.assertRewrittenRuns(inMigrations);

      JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
      assertThat(jdbc.queryForList(Shop.LINES_OF_REGION, Integer.class, Shop.REGION))
          .isEqualTo(Shop.EXPECTED_LINES);

      TransactionTemplate transaction = context.getBean(TransactionTemplate.class);
      transaction.setReadOnly(true);
      transaction.setIsolationLevel(TransactionDefinition.ISOLATION_SERIALIZABLE);
      transaction.executeWithoutResult(
          status ->
              assertThat(linesOfRegion(context.getBean(EntityManager.class)))
                  .isEqualTo(Shop.EXPECTED_LINES));
      shop.assertRewrittenRuns(inMigrations + 2);

      try (Connection connection = context.getBean(DataSource.class).getConnection()) {
        Shop.queryArrayAndJsonb(connection);
      }
      shop.assertRewrittenRuns(inMigrations + 3);
    }
  }

  /** The reason why docs/clients.md asks for the class name. */
  @Test
  void theUrlAloneDoesNotNameADriver() {
    DataSourceProperties properties = new DataSourceProperties();
    properties.setUrl("jdbc:dpsub:postgresql://localhost/shop");
    properties.setEmbeddedDatabaseConnection(EmbeddedDatabaseConnection.NONE);
    assertThatThrownBy(properties::determineDriverClassName)
        .hasMessage("Failed to determine a suitable driver class");
  }

  private static List<Integer> linesOfRegion(EntityManager entities) {
    return entities
        .createQuery(
            "select l.id from Line l where l.purchase.customer.region.name = :region order by l.id",
            Integer.class)
        .setParameter("region", Shop.REGION)
        .getResultList();
  }
}
