/**
 * {@code dpsub projections}: checks that a query can be kept exact, and installs, lists, maintains
 * and drops projections. What runs in the database is in the SQL templates of this package.
 */
@NullMarked
package io.dpsub.cli.projections;

import org.jspecify.annotations.NullMarked;
