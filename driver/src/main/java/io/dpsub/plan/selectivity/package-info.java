/** What the statistics of a table say about one filter or one key. */
@NullMarked
package io.dpsub.plan.selectivity;

import org.jspecify.annotations.NullMarked;
