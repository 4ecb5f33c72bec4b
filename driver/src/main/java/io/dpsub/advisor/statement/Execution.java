package io.dpsub.advisor.statement;

import io.dpsub.config.Options;
import io.dpsub.evaluate.Call;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.StatementText;
import java.util.Arrays;

/**
 * One run of a statement. It is tied to no connection, so it may be measured later.
 *
 * @param session as it was before the statement was sent
 */
public record Execution(StatementText text, Call call, ServerSession session, Options options) {
  private static final int OWN_BYTES = 2000;

  /** The memory that keeping it takes, roughly: its values, its text, and that without comments. */
  public long bytes() {
    return OWN_BYTES + call.bound().bytes() + 4L * text.original().length();
  }

  /** Differs between runs with other literals or values, and reveals none. */
  public int valuesHash() {
    return 31 * text.hashCode() + Arrays.deepHashCode(call.values().toArray());
  }

  public Execution withServerPrepared(boolean prepared) {
    Call other = new Call(call.bound(), call.maxRows(), call.fetchSize(), prepared);
    return new Execution(text, other, session, options);
  }

  public boolean isCapped() {
    return call.maxRows() > 0;
  }

  /** The text and the values are the application's data. */
  @Override
  public String toString() {
    return "Execution";
  }
}
