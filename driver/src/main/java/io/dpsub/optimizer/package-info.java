/**
 * A statement and the catalog go in and ranked recipes come out; a recipe goes in and SQL comes
 * out. It keeps no state, and knows nothing of timings or connections.
 */
@NullMarked
package io.dpsub.optimizer;

import org.jspecify.annotations.NullMarked;
