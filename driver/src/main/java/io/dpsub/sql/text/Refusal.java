package io.dpsub.sql.text;

/** Carries a reason out of a deep recursion. The optimizer turns it into a result. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Reason reason;
  private final String detail;

  public Refusal(Reason reason, String detail) {
    super(null, null, false, false);
    this.reason = reason;
    this.detail = detail;
  }

  public Refusal(Reason reason) {
    this(reason, "");
  }

  public Reason reason() {
    return reason;
  }

  /** Names the cause, such as a function. It may be empty, and never holds a literal. */
  public String detail() {
    return detail;
  }
}
