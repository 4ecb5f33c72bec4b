/** The tests of clients that need a class path of their own. */
@NullMarked
package io.dpsub.it.clients;

import org.jspecify.annotations.NullMarked;
