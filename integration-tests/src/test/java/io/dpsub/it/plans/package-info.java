/** Stored plans: the plans command, and the files that older versions wrote. */
@NullMarked
package io.dpsub.it.plans;

import org.jspecify.annotations.NullMarked;
