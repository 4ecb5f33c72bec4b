/** The queries that users hand to a command: their scripts, markers and values. */
@NullMarked
package io.dpsub.workbench.workload;

import org.jspecify.annotations.NullMarked;
