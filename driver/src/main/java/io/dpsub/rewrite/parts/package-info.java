/** What rules build their edits from: pieces of SQL, a block's joins, and columns that move. */
@NullMarked
package io.dpsub.rewrite.parts;

import org.jspecify.annotations.NullMarked;
