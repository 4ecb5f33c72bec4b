package io.dpsub.pin;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.jdbc.PgResultSet;
import org.postgresql.jdbc.PgStatement;

/** What pgjdbc has no getter for, or not in every version. No row of an answer depends on it. */
public final class DriverInternals {
  private static final @Nullable VarHandle ROWS = field(PgResultSet.class, "rows", List.class);
  private static final @Nullable VarHandle FORCE_BINARY =
      field(PgStatement.class, "forceBinaryTransfers", boolean.class);

  private static final @Nullable VarHandle STREAM =
      field(QueryExecutorBase.class, "pgStream", PGStream.class);

  /** It came with version 42.3. */
  private static final boolean HAS_ADAPTIVE_FETCH =
      Arrays.stream(PgStatement.class.getMethods())
          .anyMatch(method -> method.getName().equals("getAdaptiveFetch"));

  private DriverInternals() {}

  private static @Nullable VarHandle field(Class<?> owner, String name, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, name, type);
    } catch (ReflectiveOperationException | SecurityException e) {
      return null;
    }
  }

  /** All rows, or those of a cursor's current batch; -1 if pgjdbc does not let us see. */
  public static int bufferedRows(ResultSet rows) throws SQLException {
    if (ROWS == null || rows.isClosed()) {
      return -1;
    }
    PgResultSet own = rows instanceof PgResultSet bare ? bare : rows.unwrap(PgResultSet.class);
    return ((List<?>) ROWS.get(own)).size();
  }

  /** Whether it was ever given a prepare threshold below 0; the getter then says 1. */
  static boolean forcesBinary(PgStatement statement) {
    return FORCE_BINARY != null && (boolean) FORCE_BINARY.get(statement);
  }

  /**
   * The bytes of rows past which pgjdbc closes the connection; {@code Long.MAX_VALUE} if any go.
   */
  static long maxResultBuffer(BaseConnection connection) {
    long limit =
        STREAM != null && connection.getQueryExecutor() instanceof QueryExecutorBase executor
            ? ((PGStream) STREAM.get(executor)).getMaxResultBuffer()
            : -1;
    return limit < 0 ? Long.MAX_VALUE : limit;
  }

  static void copyAdaptiveFetch(PgStatement from, PgStatement to) {
    if (HAS_ADAPTIVE_FETCH) {
      to.setAdaptiveFetch(from.getAdaptiveFetch());
    }
  }
}
