package io.dpsub.sql;

import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.search.JoinGraph;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Rewrites a text with given orders, so that tests of the text do not depend on costs. */
final class Rewriting {
  private static final Catalog CATALOG = new SmallCatalog();

  private Rewriting() {}

  static Analysis analyze(String sql) {
    return Analyzer.analyze(StatementText.of(sql, true, true), CATALOG, 3);
  }

  /** The orders go to the blocks of three or more relations in turn; the rest stay as written. */
  static String outcome(String sql, String... orders) {
    Analysis analysis = analyze(sql);
    if (analysis instanceof Analysis.Unchanged unchanged) {
      return "unchanged: " + unchanged.message();
    }
    JoinStatement statement = (JoinStatement) analysis;
    Deque<String> remaining = new ArrayDeque<>(List.of(orders));
    Map<Integer, JoinTree> joins = new HashMap<>();
    for (Block block : statement.blocks()) {
      Optional<JoinTree> tree = Optional.ofNullable(block.written());
      if (block.relations().size() >= 3 && !block.frozen() && !remaining.isEmpty()) {
        tree =
            JoinGraph.of(block.written(), block.groups(), List.of())
                .place(JoinOrder.parse(remaining.pop()));
        if (tree.isEmpty()) {
          return "that order is not allowed";
        }
      }
      tree.ifPresent(placed -> joins.put(block.id(), placed));
    }
    RewrittenSql rewritten = statement.rewrite(joins);
    String text = rewritten.text().replaceFirst(" /\\* dpsub:[0-9a-f]{8} \\*/", "");
    return rewritten.parameterOrder().isEmpty()
        ? text
        : text + "\nparameters: " + rewritten.parameterOrder();
  }
}
