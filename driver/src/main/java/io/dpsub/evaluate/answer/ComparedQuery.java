package io.dpsub.evaluate.answer;

import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Reading;
import io.dpsub.optimizer.Traits;
import io.dpsub.pin.Binder;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;

/**
 * The query that two answers are to, and what in it may depend on the plan.
 *
 * @param binder sets the value of one of the text's markers
 * @param maxRows the caller's {@code setMaxRows}, or 0
 * @param sums whether it adds values up, without which floating-point values must be exact
 * @param picksAmongTies a construct inside it whose choice among tied rows is the plan's, or null
 */
public record ComparedQuery(
    StatementText text, Binder binder, int maxRows, boolean sums, @Nullable String picksAmongTies) {

  /** Of a statement that is left alone nothing is known, so it may sum. */
  public static ComparedQuery of(StatementText text, Reading reading, Binder binder, int maxRows) {
    if (reading instanceof Optimizable statement) {
      Traits traits = statement.traits();
      return new ComparedQuery(text, binder, maxRows, traits.sums(), traits.picksAmongTies());
    }
    boolean picks = ((Reading.Refused) reading).reason() == Reason.SHOWS_ROW_ORDER;
    return new ComparedQuery(
        text, binder, maxRows, true, picks ? "a clause or aggregate without ORDER BY" : null);
  }

  /** Reads the result of SQL that was put together from pieces of the query. */
  interface Reader<T> {
    T read(ResultSet rows) throws SQLException, IOException;
  }

  /** The columns of a FROM clause. The server neither plans nor runs it. */
  List<ResultColumn> describe(Connection connection, SqlPiece from)
      throws SQLException, IOException {
    SqlPiece sql =
        SqlPiece.of("SELECT * FROM (SELECT *").then(from).then(" OFFSET 0) described WHERE false");
    return run(connection, sql, 0, none -> ResultColumn.all(none.getMetaData()));
  }

  <T> T run(Connection connection, SqlPiece sql, int fetchSize, Reader<T> reader)
      throws SQLException, IOException {
    try (Statement statement =
        text.prepared() ? connection.prepareStatement(sql.text()) : connection.createStatement()) {
      statement.setFetchSize(fetchSize);
      if (!(statement instanceof PreparedStatement prepared)) {
        return reader.read(statement.executeQuery(sql.text()));
      }
      // A named statement would get its rows in binary, and some values print differently then.
      prepared.unwrap(PGStatement.class).setPrepareThreshold(0);
      for (int i = 0; i < sql.parameters().size(); i++) {
        binder.bind(sql.parameters().get(i), prepared, i + 1);
      }
      return reader.read(prepared.executeQuery());
    }
  }
}
