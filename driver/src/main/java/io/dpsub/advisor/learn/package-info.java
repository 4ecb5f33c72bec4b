/**
 * The work behind the callers' backs. A ticker takes in slow runs and notices those that go on too
 * long; one thread for each database has them measured, or rescued, on the side connection.
 */
@NullMarked
package io.dpsub.advisor.learn;

import org.jspecify.annotations.NullMarked;
