package io.dpsub.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.plan.planner.Strategy;
import io.dpsub.rewrite.rules.Rules;
import io.dpsub.stats.store.StateDirectory;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  private static Options read(
      Map<String, String> given, Map<String, String> properties, Map<String, String> environment) {
    return Options.read(new OptionValues(given, properties::get, environment::get));
  }

  @Test
  void defaults() {
    assertThat(read(Map.of(), Map.of(), Map.of()))
        .isEqualTo(
            new Options(
                Mode.AUTO,
                true,
                Strategy.AUTOMATIC,
                Set.copyOf(Rules.names()),
                1,
                12,
                Duration.ofMillis(10),
                PinMethod.AUTO,
                StateDirectory.defaultLocation(),
                null,
                null));
  }

  @Test
  void whatIsGivenComesBeforeSystemPropertiesAndThoseBeforeTheEnvironment() {
    Options options =
        read(
            Map.of("dpsub.mode", " OFF ", "dpsub.minTables", ""),
            Map.of("dpsub.mode", "always", "dpsub.minTables", "5"),
            Map.of(
                "DPSUB_MIN_TABLES",
                "6",
                "DPSUB_PLANNING_BUDGET",
                "25",
                "DPSUB_PIN",
                "pg_hint_plan"));
    assertThat(options.mode()).isEqualTo(Mode.OFF);
    assertThat(options.minTables()).isEqualTo(5);
    assertThat(options.planningBudget()).isEqualTo(Duration.ofMillis(25));
    assertThat(options.pin()).isEqualTo(PinMethod.PG_HINT_PLAN);
  }

  @ParameterizedTest
  @CsvSource({
    "dpsub.mintables, 3, 'dpsub.minTables, dpsub.exhaustiveLimit'",
    "dpsub.strategy, best, 'automatic, eliminate_cross_joins, none'",
    "dpsub.minTables, 0, from 1 to 64",
    "dpsub.learn, no, true or false",
    "dpsub.rules, inline, 'inline-cte, materialize-cte'",
    "dpsub.exhaustiveLimit, 99999999999, a whole number",
    "dpsub.planningBudget, 10ms, a whole number"
  })
  void refusesAndNamesWhatIsValid(String key, String value, String message) {
    assertThatThrownBy(() -> read(Map.of(key, value), Map.of(), Map.of()))
        .hasMessageContaining(key)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "all, true, true",
    "None, false, false",
    "inline-cte, true, false",
    "-inline-cte, false, true",
    "'ALL, -materialize-cte', true, false",
    "'inline-cte,materialize-cte,', true, true"
  })
  void selectsRules(String value, boolean inline, boolean materialize) {
    Set<String> rules = read(Map.of("dpsub.rules", value), Map.of(), Map.of()).rules();
    assertThat(rules.contains("inline-cte")).isEqualTo(inline);
    assertThat(rules.contains("materialize-cte")).isEqualTo(materialize);
  }

  @Test
  void saysWhereABadValueCameFromAndShowsNoPassword() {
    assertThatThrownBy(() -> read(Map.of(), Map.of(), Map.of("DPSUB_MODE", "on")))
        .hasMessageContaining("DPSUB_MODE");
    assertThatThrownBy(() -> read(Map.of("dpsub.mode", "off;password=hunter2"), Map.of(), Map.of()))
        .hasMessageNotContaining("hunter2");
  }
}
