/**
 * Runs a query as an application would, through pgjdbc or the driver, and asks what became of it.
 */
@NullMarked
package io.dpsub.workbench.ab;

import org.jspecify.annotations.NullMarked;
