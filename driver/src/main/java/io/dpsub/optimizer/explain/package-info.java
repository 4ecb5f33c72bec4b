/**
 * What the optimizer makes of a statement, in words and trees. It knows nothing of what was
 * measured.
 */
@NullMarked
package io.dpsub.optimizer.explain;

import org.jspecify.annotations.NullMarked;
