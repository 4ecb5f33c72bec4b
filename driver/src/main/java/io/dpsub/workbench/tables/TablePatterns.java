package io.dpsub.workbench.tables;

import io.dpsub.stats.RelationName;
import io.dpsub.stats.read.ListedTable;
import io.dpsub.workbench.InputRefused;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Chooses tables by patterns for their schemas and names. With no pattern, it takes all. */
public record TablePatterns(List<String> schemas, List<String> tables) {
  /** The chosen ones. A pattern that matches nothing is taken for a mistake. */
  public List<ListedTable> of(List<ListedTable> all) {
    List<ListedTable> chosen = all.stream().filter(table -> !table.builtIn()).toList();
    chosen = narrow(chosen, "--schema", schemas, name -> Stream.of(String.valueOf(name.schema())));
    return narrow(chosen, "--table", tables, name -> Stream.of(name.name(), name.toString()));
  }

  private static List<ListedTable> narrow(
      List<ListedTable> tables,
      String option,
      List<String> patterns,
      Function<RelationName, Stream<String>> spellings) {
    Set<ListedTable> matched = new HashSet<>();
    for (String pattern : patterns) {
      Predicate<String> glob = glob(pattern);
      List<ListedTable> matches =
          tables.stream().filter(table -> spellings.apply(table.name()).anyMatch(glob)).toList();
      if (matches.isEmpty()) {
        throw new InputRefused(
            option + " " + pattern + " matches no table in a schema that this role may use");
      }
      matched.addAll(matches);
    }
    return patterns.isEmpty() ? tables : tables.stream().filter(matched::contains).toList();
  }

  private static Predicate<String> glob(String pattern) {
    StringBuilder regex = new StringBuilder();
    pattern
        .replaceAll("\\*+", "*")
        .codePoints()
        .mapToObj(Character::toString)
        .map(
            letter ->
                switch (letter) {
                  case "*" -> ".*";
                  case "?" -> ".";
                  case "\"" -> "\"?";
                  default -> Pattern.quote(letter);
                })
        .forEach(regex::append);
    int flags = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL;
    return Pattern.compile(regex.toString(), flags).asMatchPredicate();
  }
}
