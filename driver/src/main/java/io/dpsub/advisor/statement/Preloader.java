package io.dpsub.advisor.statement;

import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.config.Options;
import io.dpsub.config.PinMethod;
import io.dpsub.monitor.Faults;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.pin.Pin;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.collect.StatisticsCollector;
import java.util.List;

/**
 * Applies stored winners to their statements' shapes, and throws the forms away. That loads the
 * code and the catalog facts which a new JVM's first runs would otherwise wait for.
 */
public record Preloader(ParseCache cache, Options options, StatisticsCollector statistics) {

  public void preload(List<StoredStatement> winners) {
    winners.stream()
        .takeWhile(stored -> statistics.isInUse())
        .forEach(stored -> Faults.contain(() -> preload(stored)));
  }

  private void preload(StoredStatement stored) {
    Catalog catalog = statistics.catalog(stored.id().session(), StatementReader.PATIENCE);
    StatementText text = StatementText.of(stored.shape(), true, true);
    if (Optimizer.read(text, catalog, options) instanceof Optimizable statement) {
      statement.sizeClass(List.of());
      stored.verdicts().stream()
          .flatMap(verdict -> statement.applyWinner(verdict.winner(), List.of(), 0).stream())
          .forEach(form -> Pin.of(PinMethod.SETTINGS, form));
      cache.warmedUp();
    }
  }
}
