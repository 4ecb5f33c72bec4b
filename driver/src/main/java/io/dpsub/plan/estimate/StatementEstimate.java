package io.dpsub.plan.estimate;

import io.dpsub.plan.Block;
import io.dpsub.plan.BlockOutput;
import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.Predicate;
import io.dpsub.plan.Query;
import io.dpsub.plan.Source;
import io.dpsub.plan.condition.BlockInput;
import io.dpsub.plan.condition.ConstantArms;
import io.dpsub.plan.condition.KnownValues;
import io.dpsub.plan.condition.Pushdown;
import io.dpsub.stats.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Estimates each block of a statement once, after the blocks that it reads from. */
public final class StatementEstimate {
  private record ReaderCopy(int block, List<Predicate> filters) {}

  private final KnownValues constants;
  private final Pushdown pushdown;
  private final Map<ReaderCopy, BlockEstimate> copies = new HashMap<>();
  private final Map<Integer, BlockEstimate> estimates = new LinkedHashMap<>();
  private final IdentityHashMap<Query, Table> results = new IdentityHashMap<>();

  /** The corrections give the known sizes of a block, before any other block relies on it. */
  public StatementEstimate(
      List<Block> blocks,
      KnownValues constants,
      Function<BlockEstimate, Map<Long, Double>> corrections) {
    this.constants = constants;
    pushdown = Pushdown.of(blocks, new ConstantArms(constants));
    for (Block block : blocks) {
      List<BlockInput> inputs = block.relations().stream().map(r -> input(r.source())).toList();
      BlockEstimate estimate =
          new BlockEstimate(block, inputs, pushdown.into(block), pushdown.outOf(block), constants);
      estimate.correct(corrections.apply(estimate));
      estimates.put(block.id(), estimate);
    }
  }

  /** In the order of the statement's blocks. */
  public Collection<BlockEstimate> blocks() {
    return estimates.values();
  }

  /** The rows of a nested query. */
  public double rows(Query query) {
    return result(query).rows();
  }

  /**
   * Whether several relations stand for the query, so that its estimate has the filters of none.
   */
  public boolean isShared(Query query) {
    return pushdown.isShared(query);
  }

  /** The blocks of a shared query under one reader's filters, less the arms that these rule out. */
  public List<BlockEstimate> under(Source.Nested nested, List<Condition> filters) {
    List<BlockEstimate> arms = new ArrayList<>();
    addArms(nested.query(), Pushdown.names(nested), filters, arms);
    return arms;
  }

  private void addArms(
      Query query, List<String> names, List<Condition> filters, List<BlockEstimate> arms) {
    if (query instanceof Query.SetOperation operation) {
      operation.arms().forEach(arm -> addArms(arm, names, filters, arms));
    }
    BlockEstimate shared = query instanceof Block block ? estimates.get(block.id()) : null;
    if (shared == null) {
      return;
    }
    Block block = shared.block();
    List<Predicate> pushed =
        filters.stream()
            .flatMap(filter -> Stream.ofNullable(Pushdown.inside(filter, names, block, true)))
            .toList();
    ConstantArms folding = new ConstantArms(constants);
    if (pushed.stream().noneMatch(filter -> folding.keepsNothing(filter.condition()))) {
      arms.add(
          copies.computeIfAbsent(
              new ReaderCopy(block.id(), pushed),
              copy ->
                  new BlockEstimate(
                      block, shared.inputs(), pushed, pushdown.outOf(block), constants)));
    }
  }

  private BlockInput input(Source source) {
    if (source instanceof Source.Stored stored) {
      return BlockInput.stored(stored.table());
    }
    if (!(source instanceof Source.Nested nested)) {
      return BlockInput.derived(DerivedTables.unknown());
    }
    BlockEstimate inner = nested.query() instanceof Block block ? estimates.get(block.id()) : null;
    if (inner == null || nested.materialized() || !Pushdown.onlyFilters(nested)) {
      return BlockInput.derived(
          DerivedTables.renamed(result(nested.query()), nested.columnNames()));
    }
    List<String> names = Pushdown.names(nested);
    List<BlockOutput.Named> outputs = inner.block().output().columns();
    Map<String, String> columns = new HashMap<>();
    for (int i = 0; i < outputs.size(); i++) {
      if (outputs.get(i).value() instanceof ColumnRef column) {
        columns.putIfAbsent(names.get(i), column.column());
      }
    }
    return new BlockInput(
        inner.inputs().get(0).table(), true, inner.conditions().filters().get(0), columns);
  }

  private Table result(Query query) {
    Table result = results.get(query);
    if (result != null) {
      return result;
    }
    if (query instanceof Query.SetOperation operation) {
      List<Table> arms = operation.arms().stream().map(this::result).toList();
      result = DerivedTables.ofSetOperation(operation.operator(), arms);
    } else if (query instanceof Query.Values values) {
      result = DerivedTables.ofValues(values);
    } else {
      BlockEstimate estimate = estimates.get(((Block) query).id());
      result = estimate == null ? DerivedTables.unknown() : DerivedTables.ofBlock(estimate);
    }
    results.put(query, result);
    return result;
  }
}
