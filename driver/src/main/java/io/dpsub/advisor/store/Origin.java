package io.dpsub.advisor.store;

/** Who reached a verdict. */
public enum Origin {
  LEARNED,
  TUNED,
  PINNED
}
