package io.dpsub.optimizer;

import org.jspecify.annotations.Nullable;

/**
 * What holds for a statement in every form, through its views, policies and functions too.
 *
 * @param writes whether it is INSERT ... SELECT or CREATE TABLE AS
 * @param harmlessCancel whether it reaches no foreign table and nothing that can swallow a cancel
 * @param measurable whether it reaches nothing that can swallow a cancel, and no foreign table of
 *     another wrapper than postgres_fdw, whose queries may be billed
 * @param sums whether it adds values up, so that the last digits of a float depend on the plan
 * @param picksAmongTies a construct whose choice among tied rows depends on the plan, or null
 */
public record Traits(
    boolean writes,
    boolean harmlessCancel,
    boolean measurable,
    boolean sums,
    @Nullable String picksAmongTies) {}
