/**
 * Measures the sizes of joins on row samples, where statistics cannot see how columns go together.
 */
@NullMarked
package io.dpsub.plan.sampling;

import org.jspecify.annotations.NullMarked;
