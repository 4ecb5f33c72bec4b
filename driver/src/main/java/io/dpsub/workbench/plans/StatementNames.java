package io.dpsub.workbench.plans;

import io.dpsub.advisor.store.StatementWords;
import io.dpsub.workbench.workload.RowSearch;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names each statement of a list by its tables, and by what sets it apart from others on those. */
public final class StatementNames {
  private static final int MOST_TABLES = 2;
  private static final int MOST_WORDS = 4;

  /** For the statements with the same first tables: how many of them have each word or table. */
  private final Map<List<String>, Map<String, Integer>> counts = new HashMap<>();

  StatementNames(List<StatementWords> all) {
    for (StatementWords words : all) {
      Map<String, Integer> alike = counts.computeIfAbsent(head(words), tables -> new HashMap<>());
      rest(words).forEach(word -> alike.merge(word, 1, Integer::sum));
    }
  }

  /** Adds such a name to each recorded query, which has only a number. */
  public static List<WorkloadQuery> described(List<WorkloadQuery> queries) {
    List<StatementWords> words =
        queries.stream()
            .map(
                query ->
                    query.captured()
                        ? StatementWords.of(RowSearch.of(query).query().shape())
                        : StatementWords.NONE)
            .toList();
    StatementNames names = new StatementNames(words);
    List<WorkloadQuery> described = new ArrayList<>();
    for (WorkloadQuery query : queries) {
      String name = names.of(words.get(described.size()));
      described.add(name.isEmpty() ? query : query.named(query.name() + " (" + name + ")"));
    }
    return described;
  }

  /** Such as {@code orders, customer +1: count, status}. */
  String of(StatementWords words) {
    List<String> head = head(words);
    Map<String, Integer> others = counts.getOrDefault(head, Map.of());
    List<String> rest = rest(words);
    Set<String> rarest =
        rest.stream()
            .sorted(Comparator.comparingInt(word -> others.getOrDefault(word, 0)))
            .limit(MOST_WORDS)
            .collect(Collectors.toSet());
    int more = words.tables().size() - head.size();
    String apart = rest.stream().filter(rarest::contains).collect(Collectors.joining(", "));
    return String.join(", ", head)
        + (more > 0 ? " +" + more : "")
        + (head.isEmpty() || apart.isEmpty() ? "" : ": ")
        + apart;
  }

  private static List<String> head(StatementWords words) {
    return words.tables().stream().limit(MOST_TABLES).toList();
  }

  private static List<String> rest(StatementWords words) {
    return Stream.concat(words.words().stream(), words.tables().stream().skip(MOST_TABLES))
        .distinct()
        .toList();
  }
}
