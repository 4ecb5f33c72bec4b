package io.dpsub.sql.bind;

/** A part of a FROM clause as written, with its relations looked up. */
public sealed interface FromNode permits FromItem, BoundJoin {
  /** Its items, as bits of their block. */
  long relations();
}
