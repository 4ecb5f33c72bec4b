/** The tables that a person names, and their statistics as the driver reads them. */
@NullMarked
package io.dpsub.workbench.tables;

import org.jspecify.annotations.NullMarked;
