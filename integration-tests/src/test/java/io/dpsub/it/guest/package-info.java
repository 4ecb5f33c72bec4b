/** What the side connection promises to the application and to the server's other users. */
@NullMarked
package io.dpsub.it.guest;

import org.jspecify.annotations.NullMarked;
