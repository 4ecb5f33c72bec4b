package io.dpsub.evaluate.answer;

import io.dpsub.sql.text.StatementText;
import java.util.List;
import java.util.Optional;

/** The outermost clauses of a query. None is understood until the parse gives their spans. */
interface Clauses {
  record SortKey(int column, SqlPiece expression, String direction) {}

  static Optional<Clauses> of(StatementText text) {
    return Optional.empty();
  }

  boolean limited();

  SqlPiece offset();

  List<SortKey> sortKeys(List<ResultColumn> columns);

  SqlPiece unlimited(List<SqlPiece> added) throws Undecidable;
}
