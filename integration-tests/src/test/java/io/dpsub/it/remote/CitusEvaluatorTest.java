package io.dpsub.it.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.cli.console.Server;
import io.dpsub.evaluate.Call;
import io.dpsub.evaluate.Evaluator;
import io.dpsub.evaluate.Job;
import io.dpsub.evaluate.SearchState;
import io.dpsub.evaluate.Standing;
import io.dpsub.evaluate.Tried;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Single jobs on Citus. */
final class CitusEvaluatorTest extends WithCitus {
  @Test
  void aPreparedOriginalThatHasStalledCostsNoRecipeItsChance() throws Exception {
    WorkloadQuery query =
        WorkloadQuery.of(
            "query", "SELECT count(*) FROM team t JOIN fan f ON f.team = t.id WHERE f.age < ?", 9);
    Server server =
        Server.of(application.url("dpsub.stateDir=" + application.stateDir()), Map.of());
    try (Interruption interruption = new Interruption();
        Workbench bench = server.workbench(interruption)) {
      Job job =
          new Job(
              (Optimizable) bench.read(query.text()),
              bench.inputs(query),
              bench.pinMethod(),
              Call.of(List.of(9), true),
              Standing.ofOriginal(Duration.ofMinutes(1).toNanos(), true),
              1,
              List.of(),
              Set.of(),
              recipe -> false,
              new SearchState(List.of()),
              Duration.ofHours(1).toNanos(),
              true);
      try (MeasuringTransaction transaction =
          bench.beginMeasuring(job.statement().tables(), Allowance.of(Duration.ofDays(1)))) {
        new Evaluator(System::nanoTime).evaluate(job, transaction);
      }
      assertThat(job.state().tried()).anyMatch(each -> each.result() == Tried.Result.FINISHED);
    }
  }
}
