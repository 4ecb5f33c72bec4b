package io.dpsub.rewrite;

import java.util.Objects;
import java.util.regex.Pattern;

/**
 * One use of a rule.
 *
 * @param place what it acts on, in the text that the steps before have left: the number of a block,
 *     a colon, and the rule's own name for a relation, condition or variant there. Steps that were
 *     stored before sites had names have {@code #} and an ordinal among the rule's sites
 */
public record Step(String rule, String place) {
  private static final Pattern PLACE =
      Pattern.compile("#-?\\d{1,10}|\\d{1,9}:[]\\[()0-9a-z -]{0,1000}");

  public Step {
    Objects.requireNonNull(rule, "rule");
    if (!PLACE.matcher(place).matches()) {
      throw new IllegalArgumentException("A step's place is a block and a variant, or an ordinal");
    }
  }

  /** The rule's site with this ordinal, counted from 0. */
  public Step(String rule, int ordinal) {
    this(rule, "#" + ordinal);
  }

  /** As format 2 has it: the number is an ordinal, but beside a shape it is a block's. */
  public Step(String rule, int site, String shape) {
    this(rule, shape.isEmpty() ? "#" + site : site + ":" + shape);
  }

  public static Step at(String rule, int block, String variant) {
    return new Step(rule, block + ":" + variant);
  }

  /** Whether it has only an ordinal, which a change to the rule may have given to another site. */
  public boolean isNumbered() {
    return place.startsWith("#");
  }

  /** Its ordinal if it {@link #isNumbered}, and otherwise its block. */
  public int site() {
    return Integer.parseInt(isNumbered() ? place.substring(1) : place.split(":", 2)[0]);
  }

  /** Its variant; empty if it {@link #isNumbered}. */
  public String shape() {
    return isNumbered() ? "" : place.split(":", 2)[1];
  }

  @Override
  public String toString() {
    return rule + "#" + site() + (isNumbered() ? "" : " " + shape());
  }
}
