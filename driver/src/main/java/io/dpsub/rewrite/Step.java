package io.dpsub.rewrite;

import java.util.Objects;

/**
 * One use of a rule.
 *
 * @param site counts the rule's sites from 0, in the text that the steps before have left
 */
public record Step(String rule, int site) {
  public Step {
    Objects.requireNonNull(rule, "rule");
  }

  @Override
  public String toString() {
    return rule + "#" + site;
  }
}
