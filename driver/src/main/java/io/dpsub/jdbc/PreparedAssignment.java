package io.dpsub.jdbc;

import io.dpsub.jdbc.session.SessionEffect;
import io.dpsub.pin.SqlAction;
import io.dpsub.sql.text.Reason;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** A call of set_config whose parameters say what it sets. It is always left alone. */
final class PreparedAssignment extends RecordingPreparedStatement {
  PreparedAssignment(DpsubConnection connection, PreparedStatement prepared, SessionEffect effect)
      throws SQLException {
    super(connection, prepared, effect);
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return present(send(prepared::executeQuery));
  }

  @Override
  public boolean execute() throws SQLException {
    return send(prepared::execute);
  }

  private <T> T send(SqlAction<T> call) throws SQLException {
    return pass(Reason.VOLATILE_FUNCTION, effect.with(parameters.values()), call);
  }
}
