package io.dpsub.cli.advise.statement;

import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.trial.Trials;
import java.util.List;

/** One kind of advice. Each is tried on what those before it have left slow. */
public interface Remedy {
  /** Whether it is to be tried on this statement. */
  default boolean suits(TimedStatement statement) {
    return true;
  }

  /**
   * Returns what it has found also when it is stopped, and tells each statement of its new time.
   *
   * @param statements the costliest first
   * @param allowance its part of the budget, after which it starts nothing new
   */
  List<Recommendation> tryOn(List<TimedStatement> statements, Trials trials, Allowance allowance);
}
