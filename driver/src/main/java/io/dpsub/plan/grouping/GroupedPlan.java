package io.dpsub.plan.grouping;

/**
 * A way to group one block.
 *
 * @param cost the estimated time of the block in microseconds, without that of the queries it reads
 * @param saving against the best order that joins all rows
 * @param nestedLoops false if it is meant to run with nested loops turned off
 */
public record GroupedPlan(
    int block, GroupTree.Group tree, double cost, double saving, boolean nestedLoops) {}
