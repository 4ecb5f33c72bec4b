/** {@code EXPLAIN DPSUB} through the driver. */
@NullMarked
package io.dpsub.it.explain;

import org.jspecify.annotations.NullMarked;
