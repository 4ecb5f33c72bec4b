package io.dpsub.pin;

import io.dpsub.sql.text.Reason;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;

/** How an attempt ended. Unless it gave an answer, nothing is left of it. */
public sealed interface Outcome {
  /** What the caller gets in place of the original's result. */
  sealed interface Answer extends Outcome {
    /** The statement's own, unchained. */
    List<SQLWarning> warnings();
  }

  /** Rows that had to be counted are scrollable, whatever was asked for. */
  record Rows(ResultSet rows, List<SQLWarning> warnings) implements Answer {}

  /** A write is done. */
  record Updated(long count, List<SQLWarning> warnings) implements Answer {}

  /** The deadline passed. */
  record Overran() implements Outcome {}

  /** An error that the original statement might not raise. */
  record Failed(SQLException cause) implements Outcome {}

  /** A tie crosses the cut, or a cap drops rows. If the server said so, it has logged an error. */
  record TooManyRows(boolean logged) implements Outcome {}

  /** The form cannot be used for this call, through no fault of its own. It was not sent. */
  record Declined(Reason reason) implements Outcome {}
}
