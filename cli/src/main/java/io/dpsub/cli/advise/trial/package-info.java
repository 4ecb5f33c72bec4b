/** Runs statements on the real tables and on temporary copies, and reads their plans. */
@NullMarked
package io.dpsub.cli.advise.trial;

import org.jspecify.annotations.NullMarked;
