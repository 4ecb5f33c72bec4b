package io.dpsub.config;

import io.dpsub.plan.planner.Strategy;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The name and default of each option, as users write them. */
public enum Option {
  MODE("mode", "auto", "When to rewrite: once measured faster, always, or never", Mode.values()),
  LEARN("learn", "true", "Whether plans are measured on a connection of the driver's own"),
  STRATEGY("strategy", "automatic", "How the join order is chosen", Strategy.values()),
  RULES("rules", "all", "The rewrite rules: all, none, or names; -name leaves one out"),
  MIN_TABLES("minTables", "1", "The fewest tables, in all of a statement, that are worth a look"),
  EXHAUSTIVE_LIMIT("exhaustiveLimit", "12", "The largest join that is searched by plain DPsub"),
  PLANNING_BUDGET("planningBudget", "10", "Milliseconds of search for a join past that limit"),
  PIN("pin", "auto", "How the server is made to keep the order", PinMethod.values()),
  STATE_DIR("stateDir", "", "The folder for statistics snapshots and verified plans"),
  STORE("store", "files", "Where plans are kept: files, or table:SCHEMA.NAME to share them"),
  CAPTURE("capture", "", "A file that records queries and their parameter values, for ab and tune");

  /** What the key of every option starts with. */
  public static final String PREFIX = "dpsub.";

  private final String key;
  private final String defaultValue;
  private final String description;

  @SuppressWarnings("ImmutableEnumChecker") // Stream.toList is unmodifiable.
  private final List<String> choices;

  Option(String name, String defaultValue, String description, Enum<?>... choices) {
    this.key = PREFIX + name;
    this.defaultValue = defaultValue;
    this.description = description;
    this.choices = Stream.of(choices).map(c -> c.name().toLowerCase(Locale.ROOT)).toList();
  }

  /** The name in a URL, in connection properties and as a system property. */
  public String key() {
    return key;
  }

  /** The environment variable, such as {@code DPSUB_MIN_TABLES}. */
  public String variable() {
    return "DPSUB_" + name();
  }

  /** Empty where the default depends on the machine, or where there is none. */
  public String defaultValue() {
    return defaultValue;
  }

  public String description() {
    return description;
  }

  /** The valid values, or nothing for a number or a path. */
  public List<String> choices() {
    return choices;
  }
}
