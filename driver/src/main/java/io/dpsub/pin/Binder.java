package io.dpsub.pin;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a statement's markers. */
public interface Binder {
  /** Sets one marker to the value of the caller's parameter, which is counted from 0. */
  void bind(int parameter, PreparedStatement target, int marker) throws SQLException;

  /** By the caller's index from 0, for estimates and row checks. */
  List<@Nullable Object> values();
}
