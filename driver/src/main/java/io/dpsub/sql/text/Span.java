package io.dpsub.sql.text;

/** A stretch of a statement's body, from one character offset up to another. */
public record Span(int start, int end) {
  public boolean contains(Span other) {
    return start <= other.start && other.end <= end;
  }
}
