package io.dpsub.evaluate.explain;

import io.dpsub.evaluate.explain.ServerPlan.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Where a plan spends its time, going by the rows that each step handles. Timing each row would
 * distort the loops that matter most.
 */
public final class PlanProfile {
  /** Starting an index lookup costs as much as so many rows. */
  private static final double ROWS_FOR_A_LOOKUP = 8;

  /** A loop is chosen for an input of so few rows, however dear its other side. */
  private static final double FEW_ROWS = 10;

  /**
   * One node of the plan.
   *
   * @param identity equal in another plan that does the same work at this step
   * @param looped whether a nested loop repeats it
   */
  private record Step(Node node, int identity, boolean looped, double work) {}

  private final List<Step> steps = new ArrayList<>();
  private final Set<Integer> identities = new HashSet<>();
  private double total;
  private boolean gambles;

  public PlanProfile(ServerPlan plan) {
    visit(plan.root(), 0, false);
  }

  /** The share of this run's work that another plan has too, and so cannot save. */
  public double shareKeptBy(PlanProfile other) {
    return share(step -> other.identities.contains(step.identity()));
  }

  /** The share of this run's work that is done by nested loops. */
  public double shareInLoops() {
    return share(step -> step.looped() || isLoop(step.node()));
  }

  /** Whether it repeats more than a lookup for each row of an input that it expects to be tiny. */
  public boolean gambles() {
    return gambles;
  }

  /** The dearest step of a run in words, which hold no value. */
  public String dearestStep() {
    return describe(Collections.max(steps, Comparator.comparingDouble(Step::work)).node());
  }

  /** The same for any step, counting each before its inputs. */
  public static String describe(ServerPlan plan, int step) {
    return describe(plan.root().all().toList().get(step));
  }

  private static String describe(Node node) {
    String what =
        node.type().toLowerCase(Locale.ROOT).replace("seq scan", "full scan")
            + (node.table() == null ? "" : " of " + node.table());
    double dropped = node.filtered() + node.unmatched();
    String rows =
        dropped > node.rows()
            ? String.format(
                Locale.ROOT, "keeps %,.0f of %,.0f rows", node.rows(), node.rows() + dropped)
            : String.format(
                Locale.ROOT,
                "handles %,.0f rows",
                Math.max(node.rows(), input(node) / Math.max(1, node.loops())));
    return "a%s %s that %s%s"
        .formatted(
            "aeiu".indexOf(what.charAt(0)) >= 0 ? "n" : "",
            what,
            rows,
            node.loops() > 1 ? String.format(Locale.ROOT, ", %,.0f times", node.loops()) : "");
  }

  private double share(Predicate<Step> counted) {
    return total == 0 ? 0 : steps.stream().filter(counted).mapToDouble(Step::work).sum() / total;
  }

  /** The context is what decides how often the node runs, and how far. */
  private int visit(Node node, int context, boolean looped) {
    int own =
        Objects.hash(
            node.type(),
            node.joinType(),
            node.table(),
            node.index(),
            node.children().isEmpty() ? node.estimatedRows() : 0);
    int below = node.type().equals("Limit") ? 31 * context + 1 : context;
    for (Node child : node.children()) {
      boolean inner = isLoop(node) && "Inner".equals(child.role());
      boolean repeated = inner || "SubPlan".equals(child.role());
      gambles |= inner && expectsFewRows(node) && child.all().anyMatch(PlanProfile::readsMuch);
      own = 31 * own + visit(child, repeated ? 31 * below + own : below, looped || inner);
    }
    Step step = new Step(node, 31 * context + own, looped, work(node));
    steps.add(step);
    identities.add(step.identity());
    total += step.work();
    return own;
  }

  private static double work(Node node) {
    double handled = node.loops() * (node.rows() + node.filtered() + node.unmatched());
    if (node.type().endsWith("Sort")) {
      return input(node) * Math.log10(10 + node.rows());
    }
    return Math.max(handled, input(node))
        + (node.index() == null ? 0 : ROWS_FOR_A_LOOKUP * node.loops() + handled);
  }

  private static double input(Node node) {
    return node.children().stream()
        .filter(child -> !child.isSubquery())
        .mapToDouble(child -> child.rows() * child.loops())
        .max()
        .orElse(0);
  }

  private static boolean isLoop(Node node) {
    return node.type().equals("Nested Loop");
  }

  private static boolean expectsFewRows(Node loop) {
    return loop.children().stream()
        .anyMatch(child -> "Outer".equals(child.role()) && child.estimatedRows() <= FEW_ROWS);
  }

  private static boolean readsMuch(Node node) {
    return node.cteName() != null || node.estimatedRows() > FEW_ROWS * FEW_ROWS;
  }
}
