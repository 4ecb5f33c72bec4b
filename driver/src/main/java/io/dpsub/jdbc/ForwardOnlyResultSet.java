package io.dpsub.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import org.postgresql.core.Field;

/**
 * Rows that were read scrollable in order to count them, for a caller who asked for forward-only
 * ones. Whatever scrolls goes to an empty result of the caller's kind, which refuses it.
 */
final class ForwardOnlyResultSet extends DpsubResultSet {
  private final DpsubStatement statement;

  ForwardOnlyResultSet(DpsubStatement statement, ResultSet delegate) {
    super(statement, delegate);
    this.statement = statement;
  }

  private ResultSet refusing() throws SQLException {
    return isClosed() ? delegate : statement.results.madeUp(new Field[0], new ArrayList<>());
  }

  @Override
  public int getType() throws SQLException {
    delegate.getType(); // Throws once closed.
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    (direction == FETCH_FORWARD ? delegate : refusing()).setFetchDirection(direction);
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    return refusing().absolute(row);
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    return refusing().relative(rows);
  }

  @Override
  public void beforeFirst() throws SQLException {
    refusing().beforeFirst();
  }

  @Override
  public void afterLast() throws SQLException {
    refusing().afterLast();
  }

  @Override
  public boolean first() throws SQLException {
    return refusing().first();
  }

  @Override
  public boolean last() throws SQLException {
    return refusing().last();
  }

  @Override
  public boolean previous() throws SQLException {
    return refusing().previous();
  }
}
