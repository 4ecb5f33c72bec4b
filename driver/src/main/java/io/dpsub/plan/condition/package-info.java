/**
 * Sorts a block's conditions into filters, join equalities and the rest, as the server will apply
 * them. It estimates nothing.
 */
@NullMarked
package io.dpsub.plan.condition;

import org.jspecify.annotations.NullMarked;
