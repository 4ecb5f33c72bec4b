/**
 * Times recipes and compares their answers on a connection of ours, for the driver and for the
 * commands alike. {@link io.dpsub.evaluate.Evaluator} takes a job and gives findings.
 */
@NullMarked
package io.dpsub.evaluate;

import org.jspecify.annotations.NullMarked;
