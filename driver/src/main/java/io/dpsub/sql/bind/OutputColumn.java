package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Expr;
import org.jspecify.annotations.Nullable;

/**
 * One column of a SELECT's result.
 *
 * @param value null if a star stands for it
 * @param column the input column that it shows, if it is nothing more
 */
public record OutputColumn(String label, @Nullable Expr value, @Nullable ItemColumn column) {}
