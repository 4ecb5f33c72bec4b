/** The writing of {@code use-projection}: which queries a projection covers, and their new text. */
@NullMarked
package io.dpsub.rewrite.projection;

import org.jspecify.annotations.NullMarked;
