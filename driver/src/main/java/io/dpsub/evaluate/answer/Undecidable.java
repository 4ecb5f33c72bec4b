package io.dpsub.evaluate.answer;

/** The answers are not identical, and there is no telling whether the difference is allowed. */
final class Undecidable extends Exception {
  private static final long serialVersionUID = 1;

  Undecidable(String why) {
    super(why);
  }
}
