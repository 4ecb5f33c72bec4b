/** The parse: a statement's blocks, clauses and expressions, each with its span of the text. */
@NullMarked
package io.dpsub.sql.syntax;

import org.jspecify.annotations.NullMarked;
