package io.dpsub.rewrite.parts;

import org.jspecify.annotations.Nullable;

/** Ends the writing of a site that turns out not to meet a rule's conditions. */
public final class Unsound extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private Unsound() {
    super(null, null, false, false);
  }

  public static void unless(boolean condition) {
    if (!condition) {
      throw new Unsound();
    }
  }

  public static <T> T ifNull(@Nullable T value) {
    if (value == null) {
      throw new Unsound();
    }
    return value;
  }
}
