package io.dpsub.cli.advise.index;

import io.dpsub.workbench.trial.PlanExpression;
import io.dpsub.workbench.trial.RealTable;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * An index that a table might have.
 *
 * @param keys each a column or an expression in parentheses, with any operator class and direction
 * @param predicate its conjuncts
 */
record IndexDefinition(
    boolean gin, List<String> keys, List<String> included, List<String> predicate) {
  private static final int BYTES_PER_ENTRY = 20;
  private static final int BYTES_PER_EXPRESSION = 40;

  static IndexDefinition on(List<String> keys) {
    return new IndexDefinition(false, keys.stream().distinct().toList(), List.of(), List.of());
  }

  /** All that follows the table's name. */
  String sql() {
    return (gin ? "USING gin (" : "(")
        + String.join(", ", keys)
        + ")"
        + (included.isEmpty() ? "" : " INCLUDE (" + String.join(", ", included) + ")")
        + (predicate.isEmpty() ? "" : " WHERE " + String.join(" AND ", predicate));
  }

  /** Eight digits that tell it from the other indexes of this and other tables. */
  String tag(String table) {
    return UUID.nameUUIDFromBytes((table + sql()).getBytes(StandardCharsets.UTF_8))
        .toString()
        .substring(0, 8);
  }

  /**
   * One index for the searches of both, if either starts with a key that they share. {@code (a, b,
   * c)} and {@code (b, d)} give {@code (b, a, c, d)}.
   */
  Optional<IndexDefinition> mergedWith(IndexDefinition other) {
    List<String> shared = keys.stream().filter(other.keys::contains).toList();
    if (gin || other.gin || Collections.disjoint(shared, List.of(keys.get(0), other.keys.get(0)))) {
      return Optional.empty();
    }
    List<String> all =
        Stream.of(shared, keys, other.keys).flatMap(List::stream).distinct().toList();
    return Optional.of(
        new IndexDefinition(
            false,
            all,
            Stream.concat(included.stream(), other.included.stream())
                .distinct()
                .filter(column -> !all.contains(column))
                .toList(),
            predicate.stream().filter(other.predicate::contains).toList()));
  }

  /** The server has statistics for an expression only after the next ANALYZE. */
  boolean hasExpression() {
    return keys.stream().anyMatch(key -> key.startsWith("("));
  }

  boolean holdsValue() {
    return PlanExpression.of(sql()).holdsValue();
  }

  List<String> columns(RealTable table) {
    return PlanExpression.of(sql())
        .names(Set.of())
        .filter(name -> table.column(name).isPresent())
        .distinct()
        .toList();
  }

  /** Whether an index of the table starts with these keys and has all that this one would. */
  boolean repeats(RealTable table) {
    return table.indexes().stream()
        .anyMatch(
            index ->
                !index.isPartial()
                    && index.method().equals(gin ? "gin" : "btree")
                    && Collections.indexOfSubList(index.keys(), keys) == 0
                    && index.keys().containsAll(included)
                    && (predicate.isEmpty() || index.keys().containsAll(columns(table))));
  }

  /** More than it should take, since nothing stops a build that outgrows the limit. */
  double mostBytesPerRow(RealTable table) {
    double width =
        columns(table).stream()
            .flatMap(name -> table.column(name).stream())
            .mapToDouble(column -> column.width() + 4)
            .sum();
    return 1.15
        * (BYTES_PER_ENTRY
            + (gin ? 3 * width : width)
            + (hasExpression() ? BYTES_PER_EXPRESSION : 0));
  }
}
