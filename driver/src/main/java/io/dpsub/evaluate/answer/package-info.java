/**
 * Whether two runs of a query gave the same answer. Only what any re-plan may change is allowed to
 * differ: the order of unordered or tied rows, which tied rows a LIMIT picks, and the last digits
 * of floating-point sums. Rows are reduced to hashes as they arrive, and never held.
 */
@NullMarked
package io.dpsub.evaluate.answer;

import org.jspecify.annotations.NullMarked;
