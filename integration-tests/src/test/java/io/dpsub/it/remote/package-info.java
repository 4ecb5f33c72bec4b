/** Foreign tables and shards, on a coordinator and two more servers. */
@NullMarked
package io.dpsub.it.remote;

import org.jspecify.annotations.NullMarked;
