package io.dpsub.workbench.ab;

/**
 * One execution.
 *
 * @param millis the cap, if it was capped
 * @param rewritten whether its rows came from a rewrite
 */
public record Run(double millis, boolean capped, boolean rewritten) {}
