package io.dpsub.plan.cost;

import io.dpsub.plan.JoinKind;
import io.dpsub.plan.estimate.Assumptions;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.plan.search.CostModel;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The time to produce all rows of a block's joins. Not safe to share between threads. */
public final class JoinCosts implements CostModel {
  /** Sizes below one row still rank the orders, which matters when they are all far too low. */
  private static final double LEAST_ROWS = 0.001;

  /** The factor on a join of two joins, which the server may run through indexes in any way. */
  private static final double BUSHY = 2.5;

  // At so many believed rows on one side, it is an even chance that the server compares all pairs,
  // and that it runs the inner side again for each row. Far above them the risk is left out.
  private static final double EVEN_LOOP = 3;
  private static final double EVEN_RERUN = 1;
  private static final double SAFE = 300;

  /** Rows added to the outer side of a rerun: where the server is too low, we often are too. */
  private static final double UNFORESEEN_ROWS = 5;

  /** Clustered indexes and Memoize make searches look cheaper to the server than we work out. */
  private static final double SEARCH_BIAS = 2;

  private final AccessPaths[] access;
  private final LongToDoubleFunction sizes;
  private final SizeCache believed;
  private final JoinMethods methods;
  private final long lateral;
  private final ShardCosts shards;

  /** The nested costs are, for each relation, the cost of the query that it stands for. */
  public JoinCosts(
      BlockEstimate estimate,
      LongToDoubleFunction sizes,
      List<InputCost> nestedCosts,
      JoinMethods methods) {
    this.sizes = sizes;
    this.methods = methods;
    access = new AccessPaths[nestedCosts.size()];
    NetworkCosts network = new NetworkCosts(estimate, sizes);
    long laterals = 0;
    for (int r = 0; r < access.length; r++) {
      access[r] =
          new AccessPaths(
              estimate.inputs().get(r),
              estimate.bindings(r),
              nestedCosts.get(r),
              network.fetching(r));
      laterals |= estimate.block().relations().get(r).lateral() ? 1L << r : 0;
    }
    lateral = laterals;
    shards = new ShardCosts(estimate);
    believed = new SizeCache(estimate.catalogSizes(Assumptions.SERVER), access.length);
  }

  @Override
  public double rows(long set) {
    return Math.max(LEAST_ROWS, sizes.applyAsDouble(set));
  }

  public JoinMethods methods() {
    return methods;
  }

  @Override
  public double scanCost(int relation) {
    return access[relation].scan();
  }

  @Override
  public double outputCost(double rows) {
    return rows * StepTimes.EMIT;
  }

  @Override
  public double joinCost(
      JoinKind kind,
      long left,
      double leftRows,
      double leftCost,
      long right,
      double rightRows,
      double rightCost,
      double rows) {
    return moving(left, leftRows, right, rightRows)
        + inPlace(kind, left, leftRows, leftCost, right, rightRows, rightCost, rows);
  }

  /** What it takes Citus to bring a join's inputs together. */
  public double moving(long left, double leftRows, long right, double rightRows) {
    return shards.joining(left, leftRows, right, rightRows);
  }

  private double inPlace(
      JoinKind kind,
      long left,
      double leftRows,
      double leftCost,
      long right,
      double rightRows,
      double rightCost,
      double rows) {
    if ((right & ~lateral) == 0) {
      return leftCost + Math.max(1, leftRows) * rightCost + outputCost(rows);
    }
    double inputs = leftCost + rightCost;
    if (methods == JoinMethods.NO_NESTED_LOOPS || kind == JoinKind.FULL) {
      return inputs + hash(leftRows, rightRows, leftRows < rightRows) + outputCost(rows);
    }
    double leftBelieved = believed.rows(left);
    double rightBelieved = believed.rows(right);
    boolean leftSmaller = leftBelieved < rightBelieved;
    boolean mirrors = kind == JoinKind.INNER || kind == JoinKind.SEMI;
    double hash = hash(leftRows, rightRows, leftSmaller);
    AccessPaths.Lookup intoRight = lookup(right, left);
    AccessPaths.Lookup intoLeft = mirrors ? lookup(left, right) : null;
    double cost;
    if (intoRight != null && (intoLeft == null || leftSmaller)) {
      cost = withIndex(right, intoRight, leftRows, leftBelieved, leftCost, rows, inputs + hash);
    } else if (intoLeft != null) {
      cost = withIndex(left, intoLeft, rightRows, rightBelieved, rightCost, rows, inputs + hash);
    } else if (methods == JoinMethods.HOPEFUL) {
      cost = inputs + hash;
    } else {
      double risk =
          leftSmaller || !mirrors
              ? loopRisk(left, leftRows, leftBelieved, rightRows, rightCost)
              : loopRisk(right, rightRows, rightBelieved, leftRows, leftCost);
      cost = inputs + (hash + risk) * (isSingle(left) || isSingle(right) ? 1 : BUSHY);
    }
    return cost + outputCost(rows);
  }

  /** The cost of searching a relation's index for each outer row; infinite without one. */
  public double searches(long inner, long outer, double outerRows, double rows) {
    AccessPaths.Lookup lookup = lookup(inner, outer);
    return lookup == null
        ? Double.POSITIVE_INFINITY
        : access(inner).searches(lookup, outerRows, rows);
  }

  /** Index searches or a hash join, each weighted by how clearly the server will prefer it. */
  private double withIndex(
      long inner,
      AccessPaths.Lookup lookup,
      double outerRows,
      double outerBelieved,
      double outerCost,
      double rows,
      double hashed) {
    AccessPaths table = access(inner);
    double searched = outerCost + table.searches(lookup, outerRows, rows);
    double chance =
        chance(
            table.serverSearches(outerBelieved, lookup.serverRows()),
            SEARCH_BIAS * (table.serverScan() + 1));
    return chance * searched + (1 - chance) * hashed;
  }

  private static double hash(double leftRows, double rightRows, boolean buildsLeft) {
    return buildsLeft
        ? leftRows * StepTimes.HASH_BUILD + rightRows * StepTimes.HASH_PROBE
        : rightRows * StepTimes.HASH_BUILD + leftRows * StepTimes.HASH_PROBE;
  }

  /** The server runs a plain nested loop when it expects next to nothing on one side. */
  private static double loopRisk(
      long outer, double outerRows, double outerBelieved, double innerRows, double innerCost) {
    // One row of one table, as a key finds it, repeats nothing.
    return outerBelieved > SAFE || (isSingle(outer) && outerRows <= 1)
        ? 0
        : chance(outerBelieved, EVEN_LOOP) * outerRows * innerRows * StepTimes.COMPARE
            + chance(outerBelieved, EVEN_RERUN) * (outerRows + UNFORESEEN_ROWS) * innerCost;
  }

  /**
   * Falls from 1 to 0 as the value passes the even point; smoothly, as believed sizes are rough.
   */
  private static double chance(double value, double even) {
    return even * even / (even * even + value * value);
  }

  private AccessPaths.@Nullable Lookup lookup(long inner, long outer) {
    return isSingle(inner) ? access(inner).lookup(outer) : null;
  }

  private AccessPaths access(long single) {
    return access[Long.numberOfTrailingZeros(single)];
  }

  private static boolean isSingle(long set) {
    return (set & (set - 1)) == 0;
  }
}
