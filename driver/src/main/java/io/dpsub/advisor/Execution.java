package io.dpsub.advisor;

import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.SessionContext;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement, as the JDBC layer sees it just before sending.
 *
 * @param parameters the values as the caller set them; null for NULL and for streams
 * @param streamed whether rows will be fetched through a cursor after execute returns
 * @param limitsRows whether setMaxRows is in force
 * @param timeout the caller's time limit, or zero for none
 * @param prepareThreshold the run of a text at which pgjdbc prepares it on the server; 0 for never,
 *     as for a plain Statement or the simple query protocol
 * @param inTransaction whether the run is part of a transaction of the caller's
 * @param runs one object for the life of the connection
 */
public record Execution(
    StatementText text,
    List<@Nullable Object> parameters,
    SessionContext session,
    boolean streamed,
    boolean limitsRows,
    Duration timeout,
    int prepareThreshold,
    boolean inTransaction,
    RunCounts runs) {

  /** A run with no limits, in autocommit, that the server plans afresh. */
  public static Execution of(
      StatementText text, List<@Nullable Object> parameters, SessionContext session) {
    return new Execution(
        text, parameters, session, false, false, Duration.ZERO, 0, false, new RunCounts());
  }

  /** Whether it will be prepared on the server once its connection has run it often enough. */
  boolean preparable() {
    return prepareThreshold > 0;
  }
}
