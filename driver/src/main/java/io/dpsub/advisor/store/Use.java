package io.dpsub.advisor.store;

/**
 * Runs of one statement whose times may be compared.
 *
 * @param sizeClass differs for values whose estimates are very different
 * @param prepared whether the server keeps a plan, so that planning is not paid on each run
 * @param serial whether the server gives it no parallel workers: it is streamed, capped or a write
 */
public record Use(long sizeClass, boolean prepared, boolean serial) {}
