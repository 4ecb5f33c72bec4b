package io.dpsub.evaluate.answer;

import java.util.List;
import java.util.stream.Stream;

/** SQL put together from pieces of a query, in which each marker keeps its parameter. */
record SqlPiece(String text, List<Integer> parameters) {
  static SqlPiece of(String text) {
    return new SqlPiece(text, List.of());
  }

  SqlPiece then(SqlPiece next) {
    return new SqlPiece(
        text + next.text, Stream.concat(parameters.stream(), next.parameters.stream()).toList());
  }

  SqlPiece then(String next) {
    return new SqlPiece(text + next, parameters);
  }
}
