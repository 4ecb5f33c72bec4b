/**
 * Turns the bound statement into the planner's join trees, and writes any valid tree back as SQL.
 */
@NullMarked
package io.dpsub.sql.joins;

import org.jspecify.annotations.NullMarked;
