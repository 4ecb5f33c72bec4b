package io.dpsub.evaluate;

import io.dpsub.pin.Binder;
import io.dpsub.pin.BoundValues;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the application runs a statement, which is how its plans are measured.
 *
 * @param values the bound values, for estimates and row checks
 * @param binder sets them as the application did
 * @param maxRows its {@code setMaxRows}, or 0
 * @param fetchSize 0 unless it reads through a cursor
 * @param serverPrepared whether the server keeps the plan from one run to the next
 */
public record Call(
    List<@Nullable Object> values,
    Binder binder,
    int maxRows,
    int fetchSize,
    boolean serverPrepared) {

  /** A call that reads the whole answer at once, and binds with {@code setObject}. */
  public static Call of(List<@Nullable Object> values, boolean serverPrepared) {
    return new Call(values, BoundValues.of(values), 0, 0, serverPrepared);
  }

  /** Leaves the values out, so that they cannot reach a log. */
  @Override
  public String toString() {
    return "Call[" + values.size() + " values]";
  }
}
