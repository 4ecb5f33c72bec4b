package io.dpsub.stats.read;

import io.dpsub.stats.Table;

/**
 * A table without its children, or one child.
 *
 * @param kind pg_class.relkind
 * @param countedRows the rows at the last ANALYZE or VACUUM, or -1 if there was none
 * @param countedPages the pages at that time
 * @param pages the pages now
 * @param insertable whether nothing but a write happens here when a row is inserted at the top
 */
record TablePart(
    char kind,
    double countedRows,
    double countedPages,
    double pages,
    Table.Foreign foreign,
    boolean insertable) {
  private static final double PAGE_BYTES = 8168;
  private static final double ROW_HEADER_BYTES = 28;
  private static final double ROWS_OF_UNKNOWN_SOURCE = 1000;

  /** Taking a remote table for small would hide the recipes that fetch less of it. */
  static final double ROWS_OF_UNKNOWN_REMOTE = 100_000;

  /** Like the server's planner, takes the rows per page to be as they were when last counted. */
  double rows(int rowWidth) {
    return switch (kind) {
      case 'p' -> 0;
      case 'S' -> 1;
      case 'v', 'f' -> countedRows < 0 ? guessedRows() : countedRows;
      default ->
          countedRows >= 0 && countedPages > 0
              ? countedRows / countedPages * pages
              : pages * Math.ceil(PAGE_BYTES / (rowWidth + ROW_HEADER_BYTES));
    };
  }

  private double guessedRows() {
    return foreign == Table.Foreign.POSTGRES_FDW ? ROWS_OF_UNKNOWN_REMOTE : ROWS_OF_UNKNOWN_SOURCE;
  }

  boolean isCounted() {
    return countedRows >= 0 || kind == 'p';
  }
}
