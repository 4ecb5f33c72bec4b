package io.dpsub.evaluate;

import io.dpsub.config.PinMethod;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * One statement to measure.
 *
 * @param inputs for the estimates, with the call's values
 * @param standing what the application saw; the time of whichever plan served the call should be
 *     that call's own
 * @param rows the rows that the application got, or -1 if that is unknown
 * @param known recipes to try first, such as the winners of other size classes
 * @param rejected recipes that are never run
 * @param barred holds for others that are never run, since one like them gave another answer
 * @param creditNanos the time that the server may be kept busy
 * @param seenAgain false for a statement that has run once, whose screening stops at an eighth
 */
public record Job(
    Optimizable statement,
    PlanInputs inputs,
    PinMethod pin,
    Call call,
    Standing standing,
    long rows,
    List<Recipe> known,
    Set<Recipe> rejected,
    Predicate<Recipe> barred,
    SearchState state,
    long creditNanos,
    boolean seenAgain) {}
