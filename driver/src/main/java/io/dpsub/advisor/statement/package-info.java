/**
 * An execution as the advisor sees it, and the cache of what its text was read and rewritten to.
 */
@NullMarked
package io.dpsub.advisor.statement;

import org.jspecify.annotations.NullMarked;
