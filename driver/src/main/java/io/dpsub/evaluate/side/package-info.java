/**
 * The transaction in which statements are measured: like the application's session, on its server,
 * and in nobody's way. {@link io.dpsub.evaluate.side.SideConnection} begins one or says why not.
 */
@NullMarked
package io.dpsub.evaluate.side;

import org.jspecify.annotations.NullMarked;
