/** Records an application's statements with their parameter values, and reads them back. */
@NullMarked
package io.dpsub.jdbc.capture;

import org.jspecify.annotations.NullMarked;
