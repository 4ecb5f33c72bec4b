package io.dpsub.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.it.evaluate.Shelves;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.monitor.DpsubMetrics;
import io.dpsub.monitor.Monitor;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

class PrometheusTest {
  private static final String QUERY = Shelves.COUNT + "177";

  @EnableAutoConfiguration
  static class Application {
    @Bean
    DpsubMetrics dpsubMetrics() {
      return new DpsubMetrics();
    }
  }

  @Test
  @Timeout(120)
  void theEndpointShowsWhatAWinnerSaved() throws Exception {
    try (TestDatabase database = Shelves.create(TestServer.shared());
        ConfigurableApplicationContext context =
            new SpringApplicationBuilder(Application.class)
                .properties(
                    "spring.datasource.url=" + database.dpsubUrl(),
                    "spring.datasource.driver-class-name=io.dpsub.jdbc.DpsubDriver",
                    "spring.datasource.hikari.maximum-pool-size=2",
                    "spring.autoconfigure.exclude=org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration",
                    "spring.data.jpa.repositories.enabled=false",
                    "spring.flyway.enabled=false",
                    "spring.main.banner-mode=off",
                    "spring.mustache.check-template-location=false",
                    "server.address=127.0.0.1",
                    "server.port=0",
                    "management.endpoints.web.exposure.include=prometheus")
                .run()) {
      String port = context.getEnvironment().getProperty("local.server.port");
      String tag = Fingerprint.of(StatementText.of(QUERY, false, true)).tag();
      String saved = "dpsub_statement_time_saved_seconds{statement=\"" + tag + "\"}";
      JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
      // Other tests' statements share the counters, so this one runs until it is among the top.
      while (!scrape(port).contains(saved)) {
        assertThat(jdbc.queryForObject(QUERY, Long.class)).isEqualTo(176);
        Advisor.awaitBackgroundWork(Duration.ofSeconds(60));
      }

      String page = scrape(port);
      assertThat(value(page, saved)).isPositive();
      assertThat(value(page, "dpsub_rewritten_total"))
          .isPositive()
          .isEqualTo((double) Monitor.global().getRewritten());
      assertThat(value(page, "dpsub_left_alone_total{reason=\"not_measured_faster\"}"))
          .isPositive();
      assertThat(value(page, "dpsub_side_connection_seconds_total")).isPositive();
      assertThat(value(page, "dpsub_enabled")).isOne();
      assertThat(page).contains("\ndpsub_time_saved_seconds ").doesNotContain("p.score");
    }
  }

  private static String scrape(String port) throws IOException {
    URI endpoint = URI.create("http://127.0.0.1:" + port + "/actuator/prometheus");
    try (InputStream in = endpoint.toURL().openStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static double value(String page, String series) {
    return page.lines()
        .filter(line -> line.startsWith(series + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
        .findFirst()
        .orElseThrow();
  }
}
