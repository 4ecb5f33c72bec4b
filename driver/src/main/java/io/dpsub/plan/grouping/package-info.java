/**
 * Chooses where a block's rows are grouped before its joins end, and in which order it is joined.
 */
@NullMarked
package io.dpsub.plan.grouping;

import org.jspecify.annotations.NullMarked;
