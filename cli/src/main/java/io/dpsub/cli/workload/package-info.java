/** The files of queries, and the guard that keeps running them harmless. */
@NullMarked
package io.dpsub.cli.workload;

import org.jspecify.annotations.NullMarked;
