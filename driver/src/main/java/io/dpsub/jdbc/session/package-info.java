/**
 * Follows the application's session from the statements that pass through, so that the server need
 * not be asked: {@link io.dpsub.jdbc.session.EffectScanner} finds what a text does, and {@link
 * io.dpsub.jdbc.session.SessionTracker} adds the effects up through commits and rollbacks.
 */
@NullMarked
package io.dpsub.jdbc.session;

import org.jspecify.annotations.NullMarked;
