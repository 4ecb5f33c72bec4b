/**
 * Shares another data source, which may be a pool, between the application and our background work,
 * so that neither ever gets a connection that the other is using.
 */
@NullMarked
package io.dpsub.jdbc.wrap;

import org.jspecify.annotations.NullMarked;
