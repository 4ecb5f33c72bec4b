/** Stored plans as people read and edit them. */
@NullMarked
package io.dpsub.workbench.plans;

import org.jspecify.annotations.NullMarked;
