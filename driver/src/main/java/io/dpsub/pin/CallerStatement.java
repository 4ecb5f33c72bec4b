package io.dpsub.pin;

import java.sql.SQLException;
import org.postgresql.jdbc.PgStatement;

/** The application's statement, as far as an attempt has to stand in for it. */
public interface CallerStatement {
  /** pgjdbc's own statement, which holds the caller's limits and runs the original. */
  PgStatement driverStatement();

  /** pgjdbc has no getter for this. */
  boolean escapeProcessing();

  /** Ends the last execution, as pgjdbc does before the next. */
  void closeResults() throws SQLException;
}
