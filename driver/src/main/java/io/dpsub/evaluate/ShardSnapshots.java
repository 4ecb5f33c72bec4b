package io.dpsub.evaluate;

import com.google.common.collect.Sets;
import io.dpsub.evaluate.explain.ShardRead;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.plan.Block;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Predicate;
import io.dpsub.plan.Source;
import io.dpsub.plan.condition.Conditions;
import io.dpsub.rewrite.Recipe;
import io.dpsub.stats.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Each task of Citus has a snapshot of its own. A form that reads a table at more moments than the
 * original, or two tables apart that the original reads together, could see half of a transaction.
 *
 * @param tables the statement's that Citus manages
 * @param distributed those of them that have a distribution column
 * @param namesOneShard whether the statement asks for one value of such a column
 * @param original the jobs of the original's plan
 */
record ShardSnapshots(
    Set<String> tables, Set<String> distributed, boolean namesOneShard, List<ShardRead> original) {
  static ShardSnapshots of(Optimizable statement, List<ShardRead> original) {
    Set<String> tables = new HashSet<>();
    Set<String> distributed = new HashSet<>();
    for (Table table : statement.tables()) {
      if (table.sharding() != null) {
        tables.add(table.name());
      }
      if (table.distributionColumn() != null) {
        distributed.add(table.name());
      }
    }
    return new ShardSnapshots(
        tables,
        distributed,
        statement.blocks().stream().anyMatch(ShardSnapshots::namesOneShard),
        original);
  }

  /** Whether a recipe whose plan has these jobs can see no state that the original cannot. */
  boolean allow(Recipe recipe, List<ShardRead> form) {
    boolean sameText = recipe.steps().isEmpty() && recipe.orders().isEmpty();
    if (sameText
        || isRoutedByChance()
        || form.stream().anyMatch(read -> read.repartitioned() > 0)) {
      return sameText;
    }
    List<ShardRead> before = original.stream().flatMap(this::named).toList();
    Set<String> read = tablesOf(form);
    for (String table : read) {
      if (jobs(form, table).count() > jobs(before, table).count()
          || jobs(form, table).mapToLong(ShardRead::tasks).sum()
              > jobs(before, table).mapToLong(ShardRead::tasks).sum()) {
        return false;
      }
    }
    return before.stream()
        .map(job -> job.tables().stream().filter(read::contains).toList())
        .allMatch(
            together ->
                together.isEmpty()
                    || form.stream().anyMatch(job -> job.tables().containsAll(together)));
  }

  /**
   * The tables of a repartitioning are those that no other job names. In doubt they are read
   * together.
   */
  private Stream<ShardRead> named(ShardRead job) {
    if (job.repartitioned() == 0) {
      return Stream.of(job);
    }
    Set<String> rest = Sets.difference(tables, tablesOf(original));
    boolean alone =
        original.stream().mapToInt(ShardRead::repartitioned).sum() == job.repartitioned();
    boolean apart = rest.size() == job.repartitioned() && distributed.containsAll(rest);
    return (!alone
            ? Stream.<Set<String>>of()
            : apart ? rest.stream().map(Set::of) : Stream.of(rest))
        .map(together -> new ShardRead(together, Integer.MAX_VALUE, 0, true));
  }

  /**
   * A list of values can fall into one shard, where any form is one task. The next list may not. A
   * plan names partitions and shortens long names, so all but the known tables count as
   * distributed.
   */
  private boolean isRoutedByChance() {
    Set<String> whole = Sets.difference(tables, distributed);
    return !namesOneShard
        && original.stream().anyMatch(job -> job.tasks() == 1 && !whole.containsAll(job.tables()));
  }

  private static boolean namesOneShard(Block block) {
    for (Predicate filter : block.filters()) {
      Operand.ColumnRef fixed = Conditions.fixedColumn(filter.condition());
      if (fixed != null
          && block.relations().get(fixed.relation()).source() instanceof Source.Stored stored
          && fixed.column().equals(stored.table().distributionColumn())) {
        return true;
      }
    }
    return false;
  }

  private static Stream<ShardRead> jobs(List<ShardRead> plan, String table) {
    return plan.stream().filter(job -> job.tables().contains(table));
  }

  private static Set<String> tablesOf(List<ShardRead> plan) {
    return plan.stream().flatMap(job -> job.tables().stream()).collect(Collectors.toSet());
  }
}
