/**
 * A second opinion on a finished form: Apache Calcite parses its text, and must find the blocks,
 * relations, join kinds and nesting that the recipe meant. Our own parser has no part in it.
 */
@NullMarked
package io.dpsub.reread;

import org.jspecify.annotations.NullMarked;
