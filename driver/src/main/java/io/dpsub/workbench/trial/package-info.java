/** Runs statements on the real tables and on temporary copies, and reads their plans. */
@NullMarked
package io.dpsub.workbench.trial;

import org.jspecify.annotations.NullMarked;
