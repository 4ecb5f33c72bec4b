/** Statements that tempt the driver to give another answer, each run beside pgjdbc. */
@NullMarked
package io.dpsub.it.answers;

import org.jspecify.annotations.NullMarked;
