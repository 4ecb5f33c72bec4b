package io.dpsub.evaluate.answer;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reduces the first columns of a result set's rows to {@link Row}s. */
final class RowReader {
  private static final byte[] FINITE = {};

  private final List<ResultColumn> columns;
  private final int floatColumns;
  private final MessageDigest digest;
  private long bytesRead;

  RowReader(List<ResultColumn> columns) {
    this.columns = columns;
    this.floatColumns = (int) columns.stream().filter(ResultColumn::floating).count();
    try {
      this.digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }

  Row read(ResultSet rows, long group) throws SQLException {
    double[] floats = new double[floatColumns];
    int nextFloat = 0;
    for (int i = 1; i <= columns.size(); i++) {
      ResultColumn column = columns.get(i - 1);
      if (column.floating()) {
        double value = column.single() ? rows.getFloat(i) : rows.getDouble(i);
        boolean finite = !rows.wasNull() && Double.isFinite(value);
        // Adding zero turns -0 into 0, which SQL holds equal.
        floats[nextFloat++] = finite ? value + 0.0 : 0;
        bytesRead += Double.BYTES + absorb(finite ? FINITE : text(rows, i));
      } else {
        bytesRead += absorb(column.jdbcType() == Types.BINARY ? rows.getBytes(i) : text(rows, i));
      }
    }
    return new Row(group, ByteBuffer.wrap(digest.digest()).getLong(), floats);
  }

  /** Of some columns of the current row, which are counted from 1. */
  long hash(ResultSet rows, List<Integer> some) throws SQLException {
    if (some.isEmpty()) {
      return 0;
    }
    for (int column : some) {
      absorb(text(rows, column));
    }
    return ByteBuffer.wrap(digest.digest()).getLong();
  }

  /** Roughly what the rows so far took on the wire. */
  long bytesRead() {
    return bytesRead;
  }

  private static byte @Nullable [] text(ResultSet rows, int column) throws SQLException {
    String text = rows.getString(column);
    return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
  }

  /**
   * The length keeps ("ab", "c") apart from ("a", "bc"), and NULL from the empty string. Returns
   * the bytes taken in.
   */
  private int absorb(byte @Nullable [] value) {
    digest.update(
        ByteBuffer.allocate(Integer.BYTES).putInt(value == null ? -1 : value.length).flip());
    if (value == null) {
      return Integer.BYTES;
    }
    digest.update(value);
    return Integer.BYTES + value.length;
  }
}
