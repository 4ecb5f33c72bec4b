package io.dpsub.config;

import io.dpsub.plan.planner.Strategy;
import io.dpsub.rewrite.rules.Rules;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.store.StateDirectory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The options of one connection. {@link Option} describes each.
 *
 * @param planTable the table that holds the plans, or null when they are in files
 * @param capture the workload file, or null when nothing is captured
 */
public record Options(
    Mode mode,
    boolean learn,
    Strategy strategy,
    Set<String> rules,
    int minTables,
    int exhaustiveLimit,
    Duration planningBudget,
    PinMethod pin,
    Path stateDir,
    @Nullable RelationName planTable,
    @Nullable Path capture) {

  /**
   * Reads options by their full keys, such as {@code dpsub.mode}. One that is not given comes from
   * the system property, then from the environment variable, and then has its default.
   *
   * @throws IllegalArgumentException for an unknown key or a bad value, naming the valid ones
   */
  public static Options of(Map<String, String> given) {
    return read(new OptionValues(given, System::getProperty, System::getenv));
  }

  static Options read(OptionValues values) {
    return new Options(
        values.choice(Option.MODE, Mode.class),
        values.flag(Option.LEARN),
        values.choice(Option.STRATEGY, Strategy.class),
        values.selection(Option.RULES, Rules.names()),
        values.number(Option.MIN_TABLES, 1, 64),
        values.number(Option.EXHAUSTIVE_LIMIT, 2, 18),
        Duration.ofMillis(values.number(Option.PLANNING_BUDGET, 1, 60_000)),
        values.choice(Option.PIN, PinMethod.class),
        values.path(Option.STATE_DIR).orElseGet(StateDirectory::defaultLocation),
        values.table(Option.STORE).orElse(null),
        values.path(Option.CAPTURE).orElse(null));
  }

  public Options withMode(Mode other) {
    return new Options(
        other,
        learn,
        strategy,
        rules,
        minTables,
        exhaustiveLimit,
        planningBudget,
        pin,
        stateDir,
        planTable,
        capture);
  }
}
