package io.dpsub.plan.planner;

import io.dpsub.stats.sample.Samples;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a plan depends on besides the statement.
 *
 * @param parameters the bound values as the caller set them; missing where unknown
 * @param exhaustiveLimit the most relations that plain DPsub searches
 * @param budget the time that the searches of all blocks share
 * @param observed rows that were counted in a real run, by block id and then by relation set
 */
public record PlanInputs(
    List<@Nullable Object> parameters,
    Strategy strategy,
    int exhaustiveLimit,
    Duration budget,
    Samples samples,
    Map<Integer, Map<Long, Double>> observed) {

  /** The default options, with no parameters, samples or observed sizes. */
  public static final PlanInputs DEFAULT =
      new PlanInputs(
          List.of(), Strategy.AUTOMATIC, 12, Duration.ofMillis(10), Samples.NONE, Map.of());

  public PlanInputs withParameters(List<@Nullable Object> values) {
    return new PlanInputs(values, strategy, exhaustiveLimit, budget, samples, observed);
  }

  public PlanInputs withStrategy(Strategy other) {
    return new PlanInputs(parameters, other, exhaustiveLimit, budget, samples, observed);
  }

  public PlanInputs withSamples(Samples other) {
    return new PlanInputs(parameters, strategy, exhaustiveLimit, budget, other, observed);
  }

  public PlanInputs withObserved(Map<Integer, Map<Long, Double>> sizes) {
    return new PlanInputs(parameters, strategy, exhaustiveLimit, budget, samples, sizes);
  }

  /** Leaves the parameter values out, so that they cannot reach a log. */
  @Override
  public String toString() {
    return "PlanInputs[" + strategy + "]";
  }
}
