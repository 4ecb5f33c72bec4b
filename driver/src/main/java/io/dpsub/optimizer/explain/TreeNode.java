package io.dpsub.optimizer.explain;

import io.dpsub.plan.Block;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Relation;
import io.dpsub.plan.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * A node of a join tree, for showing to people.
 *
 * @param label a relation's alias or name, or the kind of a join
 * @param relations the relations below it, as bits of its block
 * @param rows the estimate
 * @param buildSide whether it is the input that a hash join would be built from
 * @param inputs two for a join, none for a relation
 */
public record TreeNode(
    String label, long relations, double rows, boolean buildSide, List<TreeNode> inputs) {

  public static TreeNode of(
      JoinTree tree, Block block, Function<Long, Double> rows, boolean buildSide) {
    double estimate = rows.apply(tree.relations());
    if (!(tree instanceof JoinTree.Join join)) {
      String label = name(block.relations().get(((JoinTree.Leaf) tree).relation()));
      return new TreeNode(label, tree.relations(), estimate, buildSide, List.of());
    }
    boolean buildsLeft =
        join.kind() != JoinKind.SEMI
            && join.kind() != JoinKind.ANTI
            && rows.apply(join.left().relations()) < rows.apply(join.right().relations());
    return new TreeNode(
        name(join.kind()),
        tree.relations(),
        estimate,
        buildSide,
        List.of(
            of(join.left(), block, rows, buildsLeft), of(join.right(), block, rows, !buildsLeft)));
  }

  /** One line for each node, with its estimate. */
  public List<String> lines() {
    return lines(node -> "");
  }

  /** One line for each node, with its estimate and then a remark of the caller's. */
  public List<String> lines(Function<TreeNode, String> remark) {
    List<String> lines = new ArrayList<>();
    addLines("", "", remark, lines);
    return lines;
  }

  public static String name(JoinKind kind) {
    return kind.name().toLowerCase(Locale.ROOT) + " join";
  }

  private static String name(Relation relation) {
    return relation.source() instanceof Source.Stored stored
            && !stored.table().name().equals(relation.label())
        ? stored.table().name() + " " + relation.label()
        : relation.label();
  }

  private void addLines(
      String branch, String trunk, Function<TreeNode, String> remark, List<String> lines) {
    String estimate = String.format(Locale.ROOT, "rows=%.0f", rows);
    String notes = estimate + remark.apply(this) + (buildSide ? ", build" : "");
    lines.add(branch + label.replaceAll("\\p{Cntrl}", " ") + " (" + notes + ")");
    if (!inputs.isEmpty()) {
      inputs.get(0).addLines(trunk + "|- ", trunk + "|  ", remark, lines);
      inputs.get(1).addLines(trunk + "`- ", trunk + "   ", remark, lines);
    }
  }
}
