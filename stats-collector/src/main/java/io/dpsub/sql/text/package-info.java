/** SQL as characters and tokens: the one lexer, names, fingerprints, and edits by splicing. */
@NullMarked
package io.dpsub.sql.text;

import org.jspecify.annotations.NullMarked;
