package io.dpsub.rewrite;

import org.jspecify.annotations.Nullable;

/** Why a rule is not sound, or not known to be, at a place where it was tried. */
public enum Unsound {
  /** The normal form left a name, key, star, label or USING clause as it was. */
  UNRESOLVED,
  /** An aggregate may belong to another query than it stands in. */
  OUTER_AGGREGATE,
  /** The server must find two copies of a subquery equal, so neither may change. */
  TWIN_SUBQUERY,
  /** A filter can tell apart equal values that a grouping takes for one. */
  KEYS_TOLD_APART,
  /** An expression could mean something else in its new place. */
  NOT_MOVABLE,
  /** Two copies could give different rows. */
  NOT_REPEATABLE,
  /** The rule needs to know a type, or another one. */
  TYPE,
  /** A user has code for a function, operator or cast whose meaning the rule relies on. */
  OVERLOADED,
  /** A whole row, a star or an expression stands where only a plain column can. */
  NOT_A_COLUMN,
  /** The joins cannot be taken apart so that each still has what it names. */
  JOINS,
  /** The groups would not be the same, or the server would reject them. */
  GROUPING,
  /** There is no key for it to act on. */
  NO_KEY,
  /** The projection lacks a key or an aggregate that the query needs. */
  NOT_COVERED,
  /** The projection has not followed its table. */
  STALE,
  /** A NULL could be there, and would make a difference. */
  NULLS,
  /** Something can see how often a row occurs. */
  DUPLICATES,
  /** A policy decides which rows a table shows. */
  ROW_SECURITY,
  /** Something could see the order of the rows. */
  ORDER,
  /** Something could see the rows that would be left out. */
  ALL_ROWS_SEEN,
  /** It cannot move this LIMIT or OFFSET. */
  CUT,
  /** The server allows a recursive reference only in certain places. */
  RECURSION;

  /** Ends the writing of a site. */
  public static final class Found extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final Unsound why;

    private Found(Unsound why) {
      super(null, null, false, false);
      this.why = why;
    }

    public Unsound why() {
      return why;
    }
  }

  public void unless(boolean condition) {
    if (!condition) {
      throw new Found(this);
    }
  }

  public <T> T ifNull(@Nullable T value) {
    if (value == null) {
      throw new Found(this);
    }
    return value;
  }
}
