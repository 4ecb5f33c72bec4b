/** Proposes indexes from the plans that ran, and chooses among them by the clock. */
@NullMarked
package io.dpsub.cli.advise.index;

import org.jspecify.annotations.NullMarked;
