package io.dpsub.stats;

import java.util.List;

/**
 * Columns in which no two rows of a table are equal or NULL, by the equality that ORDER BY uses.
 * Unlike an {@link Index}, it may be relied on for an answer, as long as its own and its table's
 * witnesses hold.
 */
public record UniqueKey(List<String> columns, List<Witness> witnesses) {}
