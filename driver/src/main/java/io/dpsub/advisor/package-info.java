/**
 * Says which recipe runs now. {@link io.dpsub.advisor.Advisor} is all that the wrappers call. Below
 * it, {@code store} has the plan files, {@code history} the decisions, {@code statement} the cache
 * of readings, and {@code learn} the background work.
 */
@NullMarked
package io.dpsub.advisor;

import org.jspecify.annotations.NullMarked;
