/** Asks the server for its plan of a form, under that form's pin, and reads what the plan shows. */
@NullMarked
package io.dpsub.evaluate.explain;

import org.jspecify.annotations.NullMarked;
