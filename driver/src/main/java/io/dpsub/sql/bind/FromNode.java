package io.dpsub.sql.bind;

import java.util.List;

/** A part of a FROM clause as written, with its relations looked up. */
public sealed interface FromNode permits FromItem, BoundJoin {
  /** Its items, as bits of their block. */
  long relations();

  /** Its items in the order written. */
  List<FromItem> items();
}
