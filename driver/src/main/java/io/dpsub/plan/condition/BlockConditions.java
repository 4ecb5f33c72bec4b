package io.dpsub.plan.condition;

import io.dpsub.plan.Block;
import io.dpsub.plan.Condition;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.Predicate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A block's conjuncts, sorted by the part that they play in estimates. */
public final class BlockConditions {
  /** A condition that counts for each set that holds all the relations it needs. */
  public record Residual(long needs, Condition condition) {}

  /** An outer, semi or anti join, without the conjuncts that only filter its right input. */
  public record Directed(
      JoinKind kind, long left, long right, long needs, List<Condition> conditions) {}

  private final List<List<Condition>> filters = new ArrayList<>();
  private final List<Residual> residuals = new ArrayList<>();

  private final List<Directed> directed = new ArrayList<>();

  private final Equivalences equivalences;

  private final List<Equality> equalities = new ArrayList<>();
  private final UnaryOperator<Operand> resolve;
  private final Function<Predicate, List<Predicate>> fold;

  /**
   * Sorts a block's conjuncts.
   *
   * @param pushed come from the enclosing block, and act as further WHERE conjuncts
   * @param fold gives what is left of a predicate once its constant arms are decided
   */
  public BlockConditions(
      Block block,
      List<Predicate> pushed,
      List<BlockInput> inputs,
      Function<Predicate, List<Predicate>> fold) {
    this.fold = fold;
    resolve =
        operand ->
            operand instanceof ColumnRef column && !inputs.isEmpty()
                ? inputs.get(column.relation()).resolve(column)
                : operand;
    for (int relation = 0; relation < block.relations().size(); relation++) {
      filters.add(new ArrayList<>());
    }
    for (int relation = 0; relation < inputs.size(); relation++) {
      for (Condition filter : inputs.get(relation).filters()) {
        filters.get(relation).add(onRelation(filter, relation));
      }
    }
    if (block.written() != null) {
      visit(block.written());
    }
    folded(block.filters()).forEach(predicate -> add(predicate, -1L));
    pushed.forEach(predicate -> add(predicate, -1L));
    equivalences = new Equivalences(equalities, filters);
  }

  public List<List<Condition>> filters() {
    return filters;
  }

  public List<Residual> residuals() {
    return residuals;
  }

  /** Each comes before the joins below it. */
  public List<Directed> directed() {
    return directed;
  }

  public Equivalences equivalences() {
    return equivalences;
  }

  public List<Equality> equalities() {
    return equalities;
  }

  public Operand resolve(Operand operand) {
    return resolve.apply(operand);
  }

  private static Condition onRelation(Condition filter, int relation) {
    return Conditions.map(
        filter,
        operand ->
            operand instanceof ColumnRef column
                ? new ColumnRef(relation, column.column())
                : operand);
  }

  private void visit(JoinTree tree) {
    if (!(tree instanceof JoinTree.Join join)) {
      return;
    }
    int position = directed.size();
    visit(join.left());
    visit(join.right());
    if (join.kind() == JoinKind.INNER) {
      folded(join.predicates()).forEach(predicate -> add(predicate, join.relations()));
      return;
    }
    long right = join.right().relations();
    long needs = 0;
    List<Condition> conditions = new ArrayList<>();
    for (Predicate predicate : folded(join.predicates())) {
      long relations = predicate.relations();
      if (join.kind() != JoinKind.FULL && relations != 0 && (relations & ~right) == 0) {
        add(predicate, right);
      } else {
        needs |= relations;
        conditions.addAll(conjuncts(predicate));
      }
    }
    directed.add(
        position, new Directed(join.kind(), join.left().relations(), right, needs, conditions));
  }

  /** Adds a conjunct that is applied to the join of the relations in scope. */
  private void add(Predicate predicate, long scope) {
    long relations = predicate.relations();
    long needs = relations;
    for (Directed join : directed) {
      long padded = join.kind() == JoinKind.FULL ? join.left() | join.right() : join.right();
      if ((relations & padded) != 0 && ((join.left() | join.right()) & ~scope) == 0) {
        needs |= join.needs() | Long.lowestOneBit(join.right());
        needs |= (join.needs() & join.left()) == 0 ? join.left() : 0;
      }
    }
    for (Condition condition : conjuncts(predicate)) {
      Equality equality = Equality.of(condition);
      if (Long.bitCount(needs) == 1) {
        filters.get(Long.numberOfTrailingZeros(needs)).add(condition);
      } else if (equality != null && needs == relations) {
        equalities.add(equality);
      } else if (needs != 0) {
        residuals.add(new Residual(needs, condition));
      }
    }
  }

  private List<Predicate> folded(List<Predicate> predicates) {
    List<Predicate> left = new ArrayList<>();
    predicates.forEach(predicate -> left.addAll(fold.apply(predicate)));
    return left;
  }

  private List<Condition> conjuncts(Predicate predicate) {
    return Conditions.conjuncts(Conditions.map(predicate.condition(), resolve));
  }
}
