/**
 * {@code dpsub projections}: installs, lists, maintains and drops projections. What runs in the
 * database is in the SQL templates of this package.
 */
@NullMarked
package io.dpsub.cli.projections;

import org.jspecify.annotations.NullMarked;
