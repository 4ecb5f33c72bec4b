/** Records what the caller binds to a prepared statement, so that it can be bound again. */
@NullMarked
package io.dpsub.jdbc.parameter;

import org.jspecify.annotations.NullMarked;
