package io.dpsub.evaluate.answer;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A column of an answer, as a caller sees it. */
record ResultColumn(String label, String typeName, int jdbcType, int precision, int scale) {
  static List<ResultColumn> all(ResultSetMetaData meta) throws SQLException {
    List<ResultColumn> columns = new ArrayList<>();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      columns.add(
          new ResultColumn(
              meta.getColumnLabel(i),
              meta.getColumnTypeName(i),
              meta.getColumnType(i),
              meta.getPrecision(i),
              meta.getScale(i)));
    }
    return List.copyOf(columns);
  }

  /**
   * Without what the server knows only of a table's column. pgjdbc names its type by its default.
   */
  ResultColumn computed() {
    Map<String, String> serials =
        Map.of("smallserial", "int2", "serial", "int4", "bigserial", "int8");
    return new ResultColumn(label, serials.getOrDefault(typeName, typeName), jdbcType, 0, 0);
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
