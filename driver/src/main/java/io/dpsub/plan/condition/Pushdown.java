package io.dpsub.plan.condition;

import io.dpsub.plan.Block;
import io.dpsub.plan.BlockOutput;
import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.Predicate;
import io.dpsub.plan.Query;
import io.dpsub.plan.Relation;
import io.dpsub.plan.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The filters that the server moves from a block into a derived table, view or CTE: those on plain
 * output columns, unless the query has a LIMIT, is materialized or is read more than once.
 */
public final class Pushdown {
  /** Keeps the work linear along a chain of CTEs. */
  private static final int MOST_FILTERS = 16;

  private final IdentityHashMap<Query, Integer> readers = new IdentityHashMap<>();
  private final Map<Integer, List<Predicate>> into = new HashMap<>();
  private final Map<Integer, Set<Condition>> outOf = new HashMap<>();
  private final Function<Predicate, List<Predicate>> fold;
  private final boolean fenced;

  /** What the server does. */
  public static Pushdown of(List<Block> blocks, ConstantArms arms) {
    return new Pushdown(blocks, arms::fold, true);
  }

  /** Follows each filter as written to the table whose rows it selects, wherever it is applied. */
  public static Pushdown toTables(List<Block> blocks) {
    return new Pushdown(blocks, List::of, false);
  }

  private Pushdown(List<Block> blocks, Function<Predicate, List<Predicate>> fold, boolean fenced) {
    this.fold = fold;
    this.fenced = fenced;
    for (Block block : blocks) {
      for (Relation relation : block.relations()) {
        if (relation.source() instanceof Source.Nested nested) {
          readers.merge(nested.query(), 1, Integer::sum);
        }
      }
    }
    for (int i = blocks.size() - 1; i >= 0 && !readers.isEmpty(); i--) {
      pushFrom(blocks.get(i));
    }
  }

  /** The filters that a block receives, in its own terms. */
  public List<Predicate> into(Block block) {
    return into.getOrDefault(block.id(), List.of());
  }

  /** The filters of a block that the sizes of its inputs already show. */
  public Set<Condition> outOf(Block block) {
    return outOf.getOrDefault(block.id(), Set.of());
  }

  /** Whether several relations stand for the query, so that it receives the filters of none. */
  public boolean isShared(Query query) {
    return readers.getOrDefault(query, 0) > 1;
  }

  /** The names under which a relation shows the output columns of its query's first block. */
  public static List<String> names(Source.Nested nested) {
    Query first = nested.query();
    while (first instanceof Query.SetOperation operation) {
      first = operation.arms().get(0);
    }
    List<String> names = new ArrayList<>(nested.columnNames());
    if (first instanceof Block block) {
      block.output().columns().stream().skip(names.size()).forEach(c -> names.add(c.name()));
    }
    return names;
  }

  /** Whether a single relation is left once the query is merged into its reader. */
  public static boolean onlyFilters(Source.Nested nested) {
    return nested.query() instanceof Block block
        && block.relations().size() == 1
        && block.relations().get(0).source() instanceof Source.Stored
        && block.output().groupBy() == null
        && block.output().limit() == null;
  }

  private void pushFrom(Block block) {
    BlockConditions conditions = null;
    for (int relation = 0; relation < block.relations().size(); relation++) {
      if (block.relations().get(relation).source() instanceof Source.Nested nested
          && readers.getOrDefault(nested.query(), 0) == 1
          && !(fenced && nested.materialized())
          && !onlyFilters(nested)) {
        if (conditions == null) {
          conditions = new BlockConditions(block, into(block), List.of(), fold);
        }
        List<Condition> filters = conditions.filters().get(relation);
        List<String> names = names(nested);
        for (Condition filter : filters.subList(0, Math.min(filters.size(), MOST_FILTERS))) {
          Map<Integer, Predicate> translated = new HashMap<>();
          if (translate(filter, names, nested.query(), translated)) {
            outOf.computeIfAbsent(block.id(), id -> new HashSet<>()).add(filter);
            translated.forEach(
                (id, pushed) -> into.computeIfAbsent(id, key -> new ArrayList<>()).add(pushed));
          }
        }
      }
    }
  }

  /** Writes the filter in the terms of each block of the query, if every one can take it. */
  private static boolean translate(
      Condition filter, List<String> names, Query query, Map<Integer, Predicate> translated) {
    if (query instanceof Query.SetOperation operation) {
      return operation.arms().stream().allMatch(arm -> translate(filter, names, arm, translated));
    }
    if (!(query instanceof Block block)) {
      return false;
    }
    Predicate inside = inside(filter, names, block, false);
    if (inside != null) {
      translated.put(block.id(), inside);
    }
    return inside != null && inside.relations() != 0;
  }

  /**
   * A reader's filter in the terms of a block, or null if the block cannot take it.
   *
   * @param constants whether it may test the block's constant columns too
   */
  public static @Nullable Predicate inside(
      Condition filter, List<String> names, Block block, boolean constants) {
    if (block.output().limit() != null) {
      return null;
    }
    List<BlockOutput.Named> outputs = block.output().columns();
    Map<Operand, Operand> inside = new HashMap<>();
    long relations = 0;
    for (ColumnRef column : Conditions.columns(filter)) {
      int position = names.indexOf(column.column());
      Operand source =
          position < 0 || position >= outputs.size() ? null : outputs.get(position).value();
      if (source == null
          || !(source instanceof ColumnRef || (constants && source instanceof Operand.Literal))) {
        return null;
      }
      inside.put(column, source);
      relations |= Conditions.relations(source);
    }
    return new Predicate(
        -1, relations, 0, Conditions.map(filter, operand -> inside.getOrDefault(operand, operand)));
  }
}
