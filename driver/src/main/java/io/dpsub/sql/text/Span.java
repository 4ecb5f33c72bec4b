package io.dpsub.sql.text;

/** A stretch of a statement's body, from one character offset up to another. */
public record Span(int start, int end) {}
