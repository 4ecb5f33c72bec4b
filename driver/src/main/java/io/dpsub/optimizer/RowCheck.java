package io.dpsub.optimizer;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A form with this check gives the original's answer only while it yields at most a number of rows.
 * One more shows that a tie crosses the cut, or that an unordered cut drops rows; the original must
 * then run.
 *
 * @param rows the least of the cut's literal and the caller's cap
 * @param parameter the caller's index, from 0, of a marker that may lower it; or -1
 */
public record RowCheck(long rows, int parameter) {
  /** The most rows that may be passed on; empty if the limit is bound to something unusual. */
  public OptionalLong mostRows(List<@Nullable Object> values) {
    if (parameter < 0) {
      return OptionalLong.of(rows);
    }
    Object value = parameter < values.size() ? values.get(parameter) : null;
    boolean whole = value instanceof Integer || value instanceof Long || value instanceof Short;
    return whole && value instanceof Number limit && limit.longValue() >= 0
        ? OptionalLong.of(Math.min(rows, limit.longValue()))
        : OptionalLong.empty();
  }
}
