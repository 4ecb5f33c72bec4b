package io.dpsub.reread;

/** Calcite cannot parse a text, or is known to misread it. */
final class UnknownSyntaxException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UnknownSyntaxException(String message) {
    super(message, null, false, false);
  }
}
