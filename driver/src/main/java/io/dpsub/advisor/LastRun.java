package io.dpsub.advisor;

import io.dpsub.rewrite.Recipe;

/**
 * What answered a statement's last execution. {@code Statement.unwrap} gives it.
 *
 * @param settled whether there is nothing left to measure for that execution
 */
public record LastRun(Recipe recipe, boolean settled) {}
