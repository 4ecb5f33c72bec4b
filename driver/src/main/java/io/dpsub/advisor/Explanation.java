package io.dpsub.advisor;

import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.optimizer.explain.TreeNode;
import io.dpsub.sql.Analysis;
import io.dpsub.sql.text.RewrittenSql;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What would be done with a statement under {@code always}, and why.
 *
 * @param unchanged why it is left alone, or null if it is rewritten
 * @param now which plan the mode would run now
 * @param blocks the blocks whose joins were ordered
 * @param unanalyzed the tables that need ANALYZE before their joins can be ordered by cost
 * @param rewriting null if it is left alone
 */
public record Explanation(
    Analysis.@Nullable Unchanged unchanged,
    Now now,
    List<Trees> blocks,
    List<String> unanalyzed,
    @Nullable Rewriting rewriting) {

  /**
   * The joins of one block. They hold no literals.
   *
   * @param algorithm how the order was found
   * @param rules where the conflict detector lets each outer, semi and anti join go
   */
  public record Trees(
      int block, TreeNode written, TreeNode chosen, String algorithm, List<String> rules) {}

  /**
   * What the mode runs when there is no trial.
   *
   * @param rewriting null for the original
   * @param blocks the trees of that rewrite
   * @param settled whether there is nothing left to try soon
   */
  public record Now(
      String description, @Nullable Rewriting rewriting, List<Trees> blocks, boolean settled) {}

  /** For a statement that is sent as written in every mode. */
  public static Explanation leftAlone(Analysis.Unchanged why) {
    return new Explanation(
        why, new Now("the original", null, List.of(), true), List.of(), List.of(), null);
  }

  /** Starts with {@code rewritten} or {@code unchanged:}. */
  public String headline() {
    if (unchanged != null) {
      return "unchanged: " + unchanged.message();
    }
    int relations = blocks.stream().mapToInt(b -> Long.bitCount(b.chosen().relations())).sum();
    return "rewritten: %s relations in %s %s"
        .formatted(relations, blocks.size(), blocks.size() == 1 ? "block" : "blocks");
  }

  public @Nullable RewrittenSql sql() {
    return rewriting == null ? null : rewriting.sql();
  }

  public @Nullable PinnedOrder order() {
    return rewriting == null ? null : rewriting.order();
  }

  /** The headline, what runs now, and the tables that need ANALYZE. */
  public List<String> summary() {
    List<String> lines = new ArrayList<>(List.of(headline(), "runs now: " + now.description()));
    if (!unanalyzed.isEmpty()) {
      lines.add(
          "no statistics, so only cross joins were eliminated: run ANALYZE on "
              + String.join(", ", unanalyzed));
    }
    return lines;
  }

  /** The rows of EXPLAIN DPSUB that come before the server's plan. */
  public List<String> lines() {
    List<String> lines = summary();
    for (Trees trees : blocks) {
      lines.add("join tree of block " + trees.block() + " (" + trees.algorithm() + "):");
      trees.chosen().lines().forEach(line -> lines.add("  " + line));
    }
    if (rewriting != null) {
      lines.add("SQL:");
      rewriting.sql().text().lines().forEach(line -> lines.add("  " + line));
    }
    return lines;
  }
}
