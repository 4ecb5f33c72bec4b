/** Proposes projections for a workload's aggregates, and measures them on temporary tables. */
@NullMarked
package io.dpsub.cli.advise.projection;

import org.jspecify.annotations.NullMarked;
