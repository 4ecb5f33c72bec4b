package io.dpsub.it.pin;

import io.dpsub.pin.Attempt;
import io.dpsub.pin.Attempts;
import io.dpsub.pin.CallerStatement;
import io.dpsub.pin.WriteSavepoints;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PgStatement;

/** A statement of pgjdbc's with the attempts that stand in for it. */
final class TestCaller implements CallerStatement {
  final PgStatement statement;
  final Attempts attempts;

  TestCaller(Connection connection, boolean prepared) throws SQLException {
    Statement own = prepared ? connection.prepareStatement("SELECT") : connection.createStatement();
    statement = own.unwrap(PgStatement.class);
    attempts =
        new Attempts(
            connection, connection.unwrap(BaseConnection.class), this, new WriteSavepoints());
  }

  /** A call that makes one attempt. */
  io.dpsub.pin.Outcome run(Attempt attempt) throws SQLException {
    attempts.begin();
    return attempts.run(attempt);
  }

  @Override
  public PgStatement driverStatement() {
    return statement;
  }

  @Override
  public boolean escapeProcessing() {
    return true;
  }

  @Override
  public void closeResults() {}
}
