/** The evaluator, its EXPLAIN block and its comparison of answers, against a real server. */
@NullMarked
package io.dpsub.it.evaluate;

import org.jspecify.annotations.NullMarked;
