/**
 * What is known about each statement, and what follows from it: which recipe runs now, and whether
 * measuring is due and paid for. It touches no connection, and takes its time from a clock.
 */
@NullMarked
package io.dpsub.advisor.history;

import org.jspecify.annotations.NullMarked;
