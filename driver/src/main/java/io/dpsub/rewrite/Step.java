package io.dpsub.rewrite;

import java.util.Objects;
import java.util.regex.Pattern;

/**
 * One use of a rule.
 *
 * @param site counts the rule's sites from 0, in the text that the steps before have left. Beside a
 *     shape it is the number of a block
 * @param shape for a rule with too many forms to list, the one to write, in the indexes of the
 *     block's relations; otherwise empty
 */
public record Step(String rule, int site, String shape) {
  private static final Pattern SHAPE = Pattern.compile("[]\\[()0-9 ]{0,1000}");

  public Step {
    Objects.requireNonNull(rule, "rule");
    if (!SHAPE.matcher(shape).matches()) {
      throw new IllegalArgumentException("A shape has only indexes and brackets");
    }
  }

  public Step(String rule, int site) {
    this(rule, site, "");
  }

  @Override
  public String toString() {
    return rule + "#" + site + (shape.isEmpty() ? "" : " " + shape);
  }
}
