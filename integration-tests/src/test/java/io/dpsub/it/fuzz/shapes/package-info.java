/** Random statements of the shapes that rewrite rules act on, and of those that must stop them. */
@NullMarked
package io.dpsub.it.fuzz.shapes;

import org.jspecify.annotations.NullMarked;
