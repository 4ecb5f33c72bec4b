package io.dpsub.optimizer.explain;

import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.search.ConflictRule;
import io.dpsub.plan.search.JoinGraph;
import io.dpsub.plan.search.OperatorRules;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The joins of one block. They hold no literals.
 *
 * @param algorithm how the order was found
 * @param rules where the conflict detector lets each outer, semi and anti join go
 */
public record BlockTrees(
    int block, TreeNode written, TreeNode chosen, String algorithm, List<String> rules) {

  static BlockTrees of(Block block, JoinTree chosen, Map<Long, Double> sizes, String algorithm) {
    JoinTree written = Objects.requireNonNull(block.written());
    Function<Long, Double> rows = set -> sizes.getOrDefault(set, 1.0);
    List<String> rules =
        JoinGraph.of(written, block.groups(), List.of()).rules().stream()
            .map(rule -> describe(rule, block))
            .toList();
    return new BlockTrees(
        block.id(),
        TreeNode.of(written, block, rows, false),
        TreeNode.of(chosen, block, rows, false),
        algorithm,
        rules);
  }

  /** A tree on one line: {@code ((a b) c)}. */
  static String nesting(JoinTree tree, Block block) {
    return tree instanceof JoinTree.Join join
        ? "(" + nesting(join.left(), block) + " " + nesting(join.right(), block) + ")"
        : names(tree.relations(), block);
  }

  private static String describe(OperatorRules rules, Block block) {
    StringBuilder text =
        new StringBuilder(
            "the %s needs %s on its left and %s on its right"
                .formatted(
                    TreeNode.name(rules.kind()),
                    names(rules.left(), block),
                    names(rules.right(), block)));
    for (ConflictRule rule : rules.conflicts()) {
      text.append(
          "; with any of %s it needs %s"
              .formatted(names(rule.ifAny(), block), names(rule.thenAll(), block)));
    }
    return text.toString();
  }

  private static String names(long set, Block block) {
    return BitSet.valueOf(new long[] {set}).stream()
        .mapToObj(relation -> block.relations().get(relation).label())
        .collect(Collectors.joining(", "));
  }
}
