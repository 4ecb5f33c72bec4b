package io.dpsub.workbench;

/** What a user gave cannot be used. The message is all that they need to see. */
public final class InputRefused extends RuntimeException {
  private static final long serialVersionUID = 1;

  public InputRefused(String message) {
    super(message);
  }
}
