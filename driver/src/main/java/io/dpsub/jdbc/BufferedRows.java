package io.dpsub.jdbc;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgResultSet;

/** How many rows pgjdbc holds for a result. No answer depends on it, only what is learned. */
final class BufferedRows {
  private static final @Nullable VarHandle ROWS = find();

  private BufferedRows() {}

  private static @Nullable VarHandle find() {
    try {
      return MethodHandles.privateLookupIn(PgResultSet.class, MethodHandles.lookup())
          .findVarHandle(PgResultSet.class, "rows", List.class);
    } catch (ReflectiveOperationException | SecurityException e) {
      return null;
    }
  }

  /** All rows, or those of a cursor's current batch; -1 if pgjdbc does not let us see. */
  static int count(ResultSet rows) throws SQLException {
    if (ROWS == null || rows.isClosed()) {
      return -1;
    }
    PgResultSet own = rows instanceof PgResultSet bare ? bare : rows.unwrap(PgResultSet.class);
    return ((List<?>) ROWS.get(own)).size();
  }
}
