package io.dpsub.sql.text;

/** Past any of these a statement is sent as it is. */
public final class Limits {
  /** Characters in a statement. */
  public static final int LENGTH = 2 * 1024 * 1024;

  /** Words, values and symbols in a statement: twice what the most parameters that fit need. */
  public static final int TOKENS = 256 * 1024;

  /** Levels of parentheses, subqueries, prefix operators and views. */
  public static final int NESTING = 200;

  /** Relations in one block, one for each bit of a mask. */
  public static final int BLOCK_RELATIONS = Long.SIZE;

  /** Relations in all blocks together, those inside views too. */
  public static final int STATEMENT_RELATIONS = 2000;

  private Limits() {}
}
