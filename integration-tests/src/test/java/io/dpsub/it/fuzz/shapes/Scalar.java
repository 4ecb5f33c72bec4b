package io.dpsub.it.fuzz.shapes;

import io.dpsub.it.fuzz.Fragment;
import java.util.stream.Stream;

/** An expression, and the column that it would make. */
record Scalar(Fragment sql, Attribute type) {
  static Scalar of(Family family, boolean loose, String template, Object... children) {
    return new Scalar(
        Fragment.Kind.VALUE.of(template, children), new Attribute("", family, loose, false));
  }

  /** An expression over this one, with values of the same kind. */
  Scalar inside(String template, Object... others) {
    return of(
        type.family(),
        type.loose(),
        template,
        Stream.concat(Stream.of(sql), Stream.of(others)).toArray());
  }

  /** The same, where this is known to be the label that the server gives it. */
  Scalar labelled(String label) {
    return new Scalar(sql, type.derived(label));
  }
}
