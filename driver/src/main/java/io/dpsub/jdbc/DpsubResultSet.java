package io.dpsub.jdbc;

import io.dpsub.pin.SqlAction;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Rows that know the statement which the caller holds. */
class DpsubResultSet extends ForwardingResultSet {
  private final DpsubStatement statement;
  private @Nullable FetchTimer timer;
  private @Nullable SqlAction<ResultSetMetaData> describer;
  private @Nullable ResultSetMetaData described;

  DpsubResultSet(DpsubStatement statement, ResultSet delegate) {
    super(delegate);
    this.statement = statement;
  }

  /** Takes the metadata from elsewhere, once it is wanted. */
  final void describeBy(SqlAction<ResultSetMetaData> call) {
    describer = call;
  }

  @Override
  public final ResultSetMetaData getMetaData() throws SQLException {
    ResultSetMetaData own = delegate.getMetaData(); // Throws once closed.
    if (described == null && describer != null) {
      described = describer.call();
    }
    return described == null ? own : described;
  }

  final void timeFetches(FetchTimer.Listener listener) throws SQLException {
    timer = new FetchTimer(delegate, listener);
  }

  @Override
  public final boolean next() throws SQLException {
    FetchTimer timing = timer;
    return timing == null ? delegate.next() : timing.next();
  }

  @Override
  public final Statement getStatement() throws SQLException {
    delegate.getStatement(); // Throws once closed.
    return statement;
  }

  @Override
  public final void close() throws SQLException {
    statement.results.closeResult(this);
  }
}
