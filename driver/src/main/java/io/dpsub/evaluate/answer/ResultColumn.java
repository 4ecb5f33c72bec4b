package io.dpsub.evaluate.answer;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A column of an answer, as a caller sees it. */
record ResultColumn(String label, String typeName, int jdbcType, int precision, int scale) {
  /** pgjdbc names the type of a table's column by its default, which a form may not show it. */
  private static final Map<String, String> SERIALS =
      Map.of("smallserial", "int2", "serial", "int4", "bigserial", "int8");

  static List<ResultColumn> all(ResultSetMetaData meta) throws SQLException {
    List<ResultColumn> columns = new ArrayList<>();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      columns.add(
          new ResultColumn(
              meta.getColumnLabel(i),
              SERIALS.getOrDefault(meta.getColumnTypeName(i), meta.getColumnTypeName(i)),
              meta.getColumnType(i),
              meta.getPrecision(i),
              meta.getScale(i)));
    }
    return List.copyOf(columns);
  }

  /** Null if they are the same. */
  static @Nullable String mismatch(List<ResultColumn> actual, List<ResultColumn> expected) {
    return actual.equals(expected) ? null : "columns " + actual + " in place of " + expected;
  }

  /** pgjdbc reports money as a double too, and its sums are exact. */
  boolean floating() {
    return single() || typeName.equals("float8");
  }

  boolean single() {
    return jdbcType == Types.REAL;
  }

  @Override
  public String toString() {
    return label + " " + typeName + "(" + precision + "," + scale + ")";
  }
}
