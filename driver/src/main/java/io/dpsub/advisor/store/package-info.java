/**
 * Where verdicts are kept: a small JSON text for each statement, in a file or in a row of a table,
 * shared by any number of processes. Commands use a {@code PlanStore}, and drivers a {@code
 * WatchedStore}.
 */
@NullMarked
package io.dpsub.advisor.store;

import org.jspecify.annotations.NullMarked;
