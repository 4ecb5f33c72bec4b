/**
 * The bound statement: blocks, clauses and CTEs, with each name's owner as the server would find
 * it. Rules and the join search read the same one, and nothing changes it.
 */
@NullMarked
package io.dpsub.sql.bind;

import org.jspecify.annotations.NullMarked;
