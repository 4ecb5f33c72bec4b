package io.dpsub.evaluate.explain;

import java.sql.SQLException;

/** What asking for a plan came to. */
public sealed interface Explained
    permits ServerPlan, Explained.Verbose, Explained.Overran, Explained.Failed {
  /** The server's JSON, with the conditions of each step. They hold values. */
  record Verbose(String json) implements Explained {
    public ServerPlan plan() {
      return ServerPlan.parse(json);
    }
  }

  /** The deadline passed. */
  record Overran() implements Explained {}

  /** The statement raised an error. Its message may quote a value, so it is not for logs. */
  record Failed(String sqlState, String message) implements Explained {
    public SQLException asException() {
      return new SQLException(message, sqlState);
    }

    @Override
    public String toString() {
      return "Failed[" + sqlState + "]";
    }
  }
}
