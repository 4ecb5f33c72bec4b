package io.dpsub.it.fuzz.shapes;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The relations that an expression can name: those of its block, and those around it. */
record Reach(List<Range> ranges, @Nullable Reach outer) {
  static final Reach NONE = new Reach(List.of(), null);

  /** The relations of the enclosing blocks whose aliases no nearer one hides, the nearest first. */
  List<Range> outerRanges() {
    return outer == null
        ? List.of()
        : Stream.concat(outer.ranges.stream(), outer.outerRanges().stream())
            .filter(range -> ranges.stream().noneMatch(own -> own.alias().equals(range.alias())))
            .toList();
  }

  /** Whether the name alone means this relation's column. */
  boolean findsBare(Range range, String name) {
    List<Range> owners = ranges.stream().filter(each -> each.has(name)).toList();
    return owners.isEmpty()
        ? outer != null && outer.findsBare(range, name)
        : owners.size() == 1 && owners.get(0) == range;
  }
}
