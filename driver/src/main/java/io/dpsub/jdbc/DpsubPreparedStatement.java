package io.dpsub.jdbc;

import io.dpsub.jdbc.session.SessionEffect;
import io.dpsub.sql.text.Reason;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** A prepared statement whose text is always left alone. */
class DpsubPreparedStatement extends ForwardingPreparedStatement {
  final SessionEffect effect;
  private final Reason reason;

  DpsubPreparedStatement(
      DpsubConnection connection, PreparedStatement prepared, SessionEffect effect, Reason reason)
      throws SQLException {
    super(connection, prepared);
    this.effect = effect;
    this.reason = reason;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return present(pass(reason, effect, prepared::executeQuery));
  }

  @Override
  public boolean execute() throws SQLException {
    return pass(reason, effect, prepared::execute);
  }

  @Override
  public int executeUpdate() throws SQLException {
    return pass(reason, effect, prepared::executeUpdate);
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return pass(reason, effect, prepared::executeLargeUpdate);
  }

  @Override
  public boolean executeWithFlags(int flags) throws SQLException {
    return pass(Reason.UNSUPPORTED_CALL, effect, () -> driverStatement.executeWithFlags(flags));
  }

  @Override
  SessionEffect takeBatchEffect() {
    // A batch may be empty, so nothing is certain to have been set.
    return effect.and(effect);
  }
}
