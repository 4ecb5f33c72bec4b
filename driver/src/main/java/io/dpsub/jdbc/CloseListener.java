package io.dpsub.jdbc;

/** Hears of the closing of the application's connection, perhaps more than once. */
interface CloseListener {
  void closing();

  default void closed() {}
}
