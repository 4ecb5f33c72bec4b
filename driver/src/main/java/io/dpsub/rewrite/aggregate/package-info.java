/**
 * The parts of {@code aggregate-first}: which blocks qualify, and how a tree of groups is written.
 */
@NullMarked
package io.dpsub.rewrite.aggregate;

import org.jspecify.annotations.NullMarked;
