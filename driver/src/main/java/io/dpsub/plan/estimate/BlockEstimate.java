package io.dpsub.plan.estimate;

import io.dpsub.plan.Block;
import io.dpsub.plan.Condition;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.Predicate;
import io.dpsub.plan.condition.BlockConditions;
import io.dpsub.plan.condition.BlockConditions.Directed;
import io.dpsub.plan.condition.BlockConditions.Residual;
import io.dpsub.plan.condition.BlockInput;
import io.dpsub.plan.condition.Conditions;
import io.dpsub.plan.condition.ConstantArms;
import io.dpsub.plan.condition.Equivalences;
import io.dpsub.plan.condition.KnownValues;
import io.dpsub.plan.selectivity.KeyStatistics;
import io.dpsub.plan.selectivity.Selectivity;
import io.dpsub.stats.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** All that is estimated about one block. Not safe to share between threads. */
public final class BlockEstimate {
  private static final double FAR_FEWER = 0.3;

  private final BlockConditions conditions;
  private final Selectivity selectivity;
  private final List<DirectedJoin> directed = new ArrayList<>();
  private final Map<Long, Double> residuals = new LinkedHashMap<>();

  private final Block block;
  private final KnownValues constants;
  private final List<BlockInput> inputs;
  private final EquiJoins equiJoins;
  private final List<List<Double>> filterFactors;
  private final Map<Assumptions, CatalogSizes> catalog = new EnumMap<>(Assumptions.class);
  private final Map<Long, Double> known = new HashMap<>();

  /**
   * Estimates a block under the filters that are pushed into it.
   *
   * @param passedOn its filters that the sizes of its inputs already show
   */
  BlockEstimate(
      Block block,
      List<BlockInput> inputs,
      List<Predicate> pushed,
      Set<Condition> passedOn,
      KnownValues constants) {
    this.block = block;
    this.inputs = inputs;
    this.constants = constants;
    conditions = new BlockConditions(block, pushed, inputs, new ConstantArms(constants)::fold);
    conditions.filters().forEach(filters -> filters.removeAll(passedOn));
    selectivity = new Selectivity(relation -> inputs.get(relation).table(), constants);
    equiJoins = new EquiJoins(inputs, conditions.equivalences());
    filterFactors = conditions.filters().stream().map(selectivity::factors).toList();
    List<Residual> rest = new ArrayList<>(conditions.residuals());
    for (Directed join : conditions.directed()) {
      boolean lateral =
          Long.bitCount(join.right()) == 1
              && block.relations().get(Long.numberOfTrailingZeros(join.right())).lateral();
      boolean keepsUnmatched =
          join.kind() == JoinKind.LEFT && rest.removeIf(residual -> testsPadding(residual, join));
      directed.add(new DirectedJoin(join, inputs, selectivity, lateral, keepsUnmatched));
    }
    for (Residual residual : rest) {
      residuals.merge(residual.needs(), selectivity.of(residual.condition()), (a, b) -> a * b);
    }
  }

  public Block block() {
    return block;
  }

  public List<BlockInput> inputs() {
    return inputs;
  }

  public BlockConditions conditions() {
    return conditions;
  }

  public Selectivity selectivity() {
    return selectivity;
  }

  public List<DirectedJoin> directed() {
    return directed;
  }

  public Map<Long, Double> residuals() {
    return residuals;
  }

  /** The set of all the block's relations. */
  public long all() {
    return block.written() == null ? 0 : block.written().relations();
  }

  /** The rows of any set from statistics alone; may be less than one. */
  public LongToDoubleFunction catalogSizes(Assumptions assumptions) {
    return catalog.computeIfAbsent(
        assumptions,
        key -> {
          double[] filtered = new double[inputs.size()];
          Arrays.setAll(filtered, relation -> filteredRows(relation, assumptions));
          double[] inflation = new double[inputs.size()];
          Arrays.setAll(
              inflation, relation -> inflation(relation, filtered[relation], assumptions));
          return new CatalogSizes(assumptions, filtered, inflation, equiJoins, directed, residuals);
        });
  }

  /** The same, corrected by what samples and real runs showed. */
  public LongToDoubleFunction sizes(Assumptions assumptions) {
    return CorrectedSizes.of(catalogSizes(assumptions), known);
  }

  /** The rows of all the joins. */
  public double joinedRows() {
    return Math.max(1, sizes(Assumptions.LIKELY).applyAsDouble(all()));
  }

  /** The rows after grouping. */
  public double groupedRows() {
    List<Operand> keys = block.output().groupBy();
    return keys == null
        ? joinedRows()
        : Math.max(1, DerivedTables.groups(this, keys, joinedRows()));
  }

  /** The rows after grouping and LIMIT. */
  public double resultRows() {
    return Math.max(1, Math.min(groupedRows(), limit(Double.POSITIVE_INFINITY)));
  }

  /** The value of LIMIT, or the fallback if there is none or it is not known. */
  public double limit(double fallback) {
    return constants.number(block.output().limit(), fallback);
  }

  /** The rows of a set that reach its dear conditions, which the server tests last. */
  public double rowsTested(long set) {
    if (Long.bitCount(set) == 1) {
      int relation = Long.numberOfTrailingZeros(set);
      List<Condition> plain =
          conditions.filters().get(relation).stream().filter(Conditions::isPlain).toList();
      return Math.max(1, inputs.get(relation).table().rows() * selectivity.ofAll(plain));
    }
    double rows = sizes(Assumptions.LIKELY).applyAsDouble(set);
    for (Residual residual : conditions.residuals()) {
      double kept = selectivity.of(residual.condition());
      boolean dear = (residual.needs() & ~set) == 0 && !Conditions.isPlain(residual.condition());
      rows /= dear && kept > 0 ? kept : 1;
    }
    return Math.max(1, rows);
  }

  /** What an index of a relation could be searched by. */
  public Bindings bindings(int relation) {
    return new Bindings(this, relation);
  }

  /** The column that the block's rows are sorted by first, under its table's own name, or null. */
  public @Nullable ColumnRef firstSortKey() {
    List<Operand> keys = block.output().orderBy();
    return !keys.isEmpty() && conditions.resolve(keys.get(0)) instanceof ColumnRef key ? key : null;
  }

  /** Later sizes replace earlier ones. Sets that are not of this block are ignored. */
  void correct(Map<Long, Double> sizes) {
    sizes.forEach(
        (set, rows) -> {
          if (set != 0 && (set & ~all()) == 0 && Double.isFinite(rows)) {
            known.put(set, rows);
          }
        });
    Map.copyOf(known).keySet().forEach(this::inferFilters);
  }

  /**
   * A table that was only looked up has no count of its own. If joining it left far fewer rows than
   * expected, its filters are the likeliest cause, and they would do the same at the start.
   */
  private void inferFilters(long set) {
    for (long rest = set; rest != 0; rest &= rest - 1) {
      long table = Long.lowestOneBit(rest);
      boolean filtered = !conditions.filters().get(Long.numberOfTrailingZeros(table)).isEmpty();
      if (filtered && known.containsKey(set & ~table) && !known.containsKey(table)) {
        double factor = error(set) / error(set & ~table);
        if (factor < FAR_FEWER) {
          known.put(
              table, Math.max(1, factor * catalogSizes(Assumptions.LIKELY).applyAsDouble(table)));
        }
      }
    }
  }

  private double error(long knownSet) {
    return Math.max(1, known.getOrDefault(knownSet, 1.0))
        / catalogSizes(Assumptions.LIKELY).applyAsDouble(knownSet);
  }

  /** Filters that stand in for a join, or that name a single row, are taken at their word. */
  private double inflation(int relation, double filtered, Assumptions assumptions) {
    Equivalences equivalences = conditions.equivalences();
    if (filtered <= 1 || (equivalences.classesOf(relation) & equivalences.fixed()) != 0) {
      return 1;
    }
    return assumptions.inflation(Math.min(1, filtered / inputs.get(relation).table().rows()));
  }

  private double filteredRows(int relation, Assumptions assumptions) {
    Table table = inputs.get(relation).table();
    List<String> fixed = new ArrayList<>();
    for (Condition filter : conditions.filters().get(relation)) {
      ColumnRef column = Conditions.fixedColumn(filter);
      if (column != null) {
        fixed.add(column.column());
      }
    }
    KeyStatistics key = new KeyStatistics(table, fixed);
    if (key.isUnique()) {
      return 1;
    }
    double fraction = assumptions.combine(filterFactors.get(relation));
    if (key.group() != null && fixed.size() == filterFactors.get(relation).size()) {
      // Extended statistics know when columns have fewer combinations than their product.
      double strongest = Collections.min(filterFactors.get(relation));
      fraction = Math.max(fraction, Math.min(strongest, 1 / key.distinct()));
    }
    return Math.max(1, table.rows() * fraction);
  }

  /** Whether it asks for a NULL in a column that has none but those of the join's padding. */
  private boolean testsPadding(Residual residual, Directed join) {
    return residual.condition() instanceof Condition.IsNull test
        && (Conditions.relations(test.operand()) & join.right()) != 0
        && selectivity.of(test) <= Selectivity.UNKNOWN_EQUALITY;
  }
}
