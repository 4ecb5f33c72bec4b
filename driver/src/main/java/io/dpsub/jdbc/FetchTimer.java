package io.dpsub.jdbc;

import io.dpsub.pin.DriverInternals;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Adds up the time that a streamed result spends in its later fetches. */
final class FetchTimer {
  /** Told once, on the caller's thread, when the rows have run out. */
  interface Listener {
    void ended(long fetchNanos, long rowsRead);
  }

  private final ResultSet rows;
  private @Nullable Listener listener;
  private long nanos;
  private long read;
  private long received;

  FetchTimer(ResultSet rows, Listener listener) throws SQLException {
    this.rows = rows;
    this.listener = listener;
    received = Math.max(0, DriverInternals.bufferedRows(rows));
  }

  /** Reads the clock only where a batch ends, since that costs as much as reading a row. */
  boolean next() throws SQLException {
    boolean more;
    if (read < received) {
      more = rows.next();
    } else {
      long start = System.nanoTime();
      more = rows.next();
      nanos += System.nanoTime() - start;
      received += Math.max(1, DriverInternals.bufferedRows(rows));
    }
    if (more) {
      read++;
    } else if (listener != null) {
      listener.ended(nanos, read);
      listener = null;
    }
    return more;
  }
}
