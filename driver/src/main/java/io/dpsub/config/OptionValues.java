package io.dpsub.config;

import io.dpsub.sql.text.Names;
import io.dpsub.stats.RelationName;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds each option's text, in the order of precedence, and converts it. */
final class OptionValues {
  private static final String NAME = "([\\p{L}_][\\p{L}\\p{N}_$]*+|\"(?:[^\"\\p{Cc}]|\"\")++\")";
  private static final Pattern TABLE = Pattern.compile("(?i:table):" + NAME + "\\." + NAME);

  private final Map<String, String> given;
  private final UnaryOperator<@Nullable String> systemProperties;
  private final UnaryOperator<@Nullable String> environment;

  OptionValues(
      Map<String, String> given,
      UnaryOperator<@Nullable String> systemProperties,
      UnaryOperator<@Nullable String> environment) {
    List<String> keys = Stream.of(Option.values()).map(Option::key).toList();
    for (String key : given.keySet()) {
      if (!keys.contains(key)) {
        throw new IllegalArgumentException(
            "Unknown option " + key + "; the options are " + String.join(", ", keys));
      }
    }
    this.given = given;
    this.systemProperties = systemProperties;
    this.environment = environment;
  }

  <E extends Enum<E>> E choice(Option option, Class<E> type) {
    Value value = find(option);
    int index = option.choices().indexOf(value.text().toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw value.refused("one of " + String.join(", ", option.choices()));
    }
    return type.getEnumConstants()[index];
  }

  /** A list that starts by leaving a name out starts from all of them. */
  Set<String> selection(Option option, List<String> names) {
    Value value = find(option);
    String text = value.text().toLowerCase(Locale.ROOT);
    Set<String> chosen = new HashSet<>(text.startsWith("-") ? names : List.of());
    for (String word : text.split("[,\\s]+", 0)) {
      if (word.equals("all")) {
        chosen.addAll(names);
      } else if (names.contains(word)) {
        chosen.add(word);
      } else if (word.startsWith("-") && names.contains(word.substring(1))) {
        chosen.remove(word.substring(1));
      } else if (!word.equals("none")) {
        throw value.refused(
            "all, none, or a list of these, with - before one to leave out: "
                + String.join(", ", names));
      }
    }
    return Set.copyOf(chosen);
  }

  boolean flag(Option option) {
    Value value = find(option);
    if (!value.text().matches("(?i)true|false")) {
      throw value.refused("true or false");
    }
    return Boolean.parseBoolean(value.text());
  }

  int number(Option option, int min, int max) {
    Value value = find(option);
    if (value.text().matches("[0-9]{1,9}")) {
      int number = Integer.parseInt(value.text());
      if (min <= number && number <= max) {
        return number;
      }
    }
    throw value.refused("a whole number from " + min + " to " + max);
  }

  Optional<Path> path(Option option) {
    Value value = find(option);
    try {
      return Optional.of(value.text())
          .filter(text -> !text.isEmpty())
          .map(text -> Path.of(text).toAbsolutePath().normalize());
    } catch (InvalidPathException e) {
      throw value.refused("a path");
    }
  }

  /** Nothing for the default. The schema is needed, since sessions differ in their search paths. */
  Optional<RelationName> table(Option option) {
    Value value = find(option);
    Matcher table = TABLE.matcher(value.text());
    if (table.matches()) {
      return Optional.of(
          new RelationName(Names.parse(table.group(1)), Names.parse(table.group(2))));
    } else if (value.text().equalsIgnoreCase(option.defaultValue())) {
      return Optional.empty();
    }
    throw value.refused(option.defaultValue() + " or table:SCHEMA.NAME");
  }

  /** A blank value counts as unset, since templates and SQL tools leave those behind. */
  private Value find(Option option) {
    return value(option.key(), given.get(option.key()))
        .or(() -> value("system property " + option.key(), systemProperties.apply(option.key())))
        .or(() -> value(option.variable(), environment.apply(option.variable())))
        .orElseGet(() -> new Value(option.key(), option.defaultValue()));
  }

  private static Optional<Value> value(String source, @Nullable String text) {
    return text == null || text.isBlank()
        ? Optional.empty()
        : Optional.of(new Value(source, text.strip()));
  }

  private record Value(String source, String text) {
    IllegalArgumentException refused(String expected) {
      // After a mistyped separator in a URL, the value runs on into the password.
      String shown = text.replaceFirst("(?s)=.*", "=...");
      return new IllegalArgumentException(
          "Bad value \"" + shown + "\" for " + source + "; it must be " + expected);
    }
  }
}
