/** {@code dpsub plans}: shows what is stored, and takes an operator's decisions. */
@NullMarked
package io.dpsub.cli.plans;

import org.jspecify.annotations.NullMarked;
