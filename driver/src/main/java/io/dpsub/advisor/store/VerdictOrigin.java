package io.dpsub.advisor.store;

/** Who reached a verdict. */
public enum VerdictOrigin {
  LEARNED,
  TUNED,
  PINNED
}
