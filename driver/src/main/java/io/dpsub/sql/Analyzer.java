package io.dpsub.sql;

import io.dpsub.config.Options;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.optimizer.Reading;
import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.Analysis.Unchanged;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a statement into blocks whose joins can be ordered, or says why it must be left alone. */
public final class Analyzer {
  private Analyzer() {}

  public static void warmUp() {
    Optimizer.warmUp();
  }

  public static Analysis analyze(StatementText text, Catalog catalog, int minTables) {
    Reading reading = Optimizer.read(text, catalog, Options.of(Map.of()));
    if (reading instanceof Reading.Refused refused) {
      return new Unchanged(refused.reason(), refused.detail());
    }
    Optimizable statement = (Optimizable) reading;
    Recipe best = statement.best(PlanInputs.DEFAULT).orElse(Recipe.NATIVE);
    Form form = statement.apply(best, List.of(), 0).orElseThrow();
    if (best.orders().isEmpty()
        || !best.steps().isEmpty()
        || form.rowCheck() != null
        || statement.traits().writes()) {
      return new Unchanged(statement.whyNoBest().reason(), statement.whyNoBest().detail());
    }
    return new JoinStatement() {
      @Override
      public List<Block> blocks() {
        return statement.blocks();
      }

      @Override
      public boolean ordered() {
        return false;
      }

      @Override
      public boolean canRaise() {
        return form.canRaise();
      }

      @Override
      public RewrittenSql rewrite(Map<Integer, JoinTree> joins) {
        Map<Integer, JoinOrder> orders = new HashMap<>();
        joins.forEach((block, tree) -> orders.put(block, JoinOrder.of(tree)));
        return statement.apply(best.withOrders(orders), List.of(), 0).orElseThrow().sql();
      }
    };
  }

  public static Optional<Unchanged> sideEffects(StatementText text, Catalog catalog) {
    return Optimizer.sideEffects(text, catalog)
        .map(why -> new Unchanged(why.reason(), why.detail()));
  }
}
