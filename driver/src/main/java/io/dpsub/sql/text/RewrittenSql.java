package io.dpsub.sql.text;

import java.util.List;

/**
 * A rewritten query, without a closing semicolon.
 *
 * @param parameterOrder for each marker in the text, the caller's parameter index counted from 0
 */
public record RewrittenSql(String text, List<Integer> parameterOrder) {}
