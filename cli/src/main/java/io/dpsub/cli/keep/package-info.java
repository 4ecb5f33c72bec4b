/** Writes a plan as SQL that a developer can use without the driver. */
@NullMarked
package io.dpsub.cli.keep;

import org.jspecify.annotations.NullMarked;
