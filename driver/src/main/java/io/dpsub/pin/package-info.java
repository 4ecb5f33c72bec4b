/**
 * Sends a form under its settings, under a deadline if need be, and undoes the attempt when it
 * fails. The session is left as it was found. {@link io.dpsub.pin.Attempts} does so in place of a
 * statement of the application's, and {@link io.dpsub.pin.PinnedQuery} on a connection of ours.
 */
@NullMarked
package io.dpsub.pin;

import org.jspecify.annotations.NullMarked;
