package io.dpsub.optimizer;

import io.dpsub.config.Options;
import io.dpsub.sql.Analysis;
import io.dpsub.sql.Analyzer;
import io.dpsub.sql.JoinStatement;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;

/** Reads a statement, as far as it takes to know which forms of it give the same answer. */
public final class Optimizer {
  private Optimizer() {}

  /** Loads the parser's classes, which takes far longer than any parse. */
  public static void warmUp() {
    Analyzer.warmUp();
  }

  /** Parses a statement and looks its names up. It waits for the catalog as long as that does. */
  public static Reading read(StatementText text, Catalog catalog, Options options) {
    Analysis analysis = Analyzer.analyze(text, catalog, options.minTables());
    return analysis instanceof Analysis.Unchanged unchanged
        ? new Reading.Refused(unchanged.reason(), unchanged.detail())
        : new Optimizable(text, (JoinStatement) analysis);
  }
}
