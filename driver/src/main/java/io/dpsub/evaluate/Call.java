package io.dpsub.evaluate;

import io.dpsub.pin.BoundValues;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the application runs a statement, which is how its plans are measured.
 *
 * @param maxRows its {@code setMaxRows}, or 0
 * @param fetchSize 0 unless it reads through a cursor
 * @param serverPrepared whether the server keeps the plan from one run to the next
 */
public record Call(BoundValues bound, int maxRows, int fetchSize, boolean serverPrepared) {
  /** A call that reads the whole answer at once, and binds with {@code setObject}. */
  public static Call of(List<@Nullable Object> values, boolean serverPrepared) {
    return new Call(BoundValues.of(values), 0, 0, serverPrepared);
  }

  public List<@Nullable Object> values() {
    return bound.values();
  }
}
