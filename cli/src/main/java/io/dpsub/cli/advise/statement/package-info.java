/** The statements to advise on: where they come from, and the query that stands for a write. */
@NullMarked
package io.dpsub.cli.advise.statement;

import org.jspecify.annotations.NullMarked;
