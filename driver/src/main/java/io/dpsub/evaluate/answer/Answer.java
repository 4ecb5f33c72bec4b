package io.dpsub.evaluate.answer;

import io.dpsub.sql.text.StatementText;
import java.io.Closeable;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run's columns, and the hashes of its rows in the order of arrival. */
public final class Answer implements Closeable {
  private final RowLayout layout;
  private final RowSpool rows;
  private final long bytes;

  /** A hash of the rows' sort keys in their order; null if the answer does not show them all. */
  private final @Nullable Long keys;

  private Answer(RowLayout layout, RowSpool rows, long bytes, @Nullable Long keys) {
    this.layout = layout;
    this.rows = rows;
    this.bytes = bytes;
    this.keys = keys;
  }

  /** Moves a result to its next row. It is where a caller times fetches, or throws to give up. */
  public interface Cursor {
    boolean next() throws SQLException;
  }

  /**
   * Reads an answer to this text to its end. Values are compared as pgjdbc prints them, so both
   * answers must come in the same wire format: from a statement's first run, or with {@code
   * binaryTransfer=false}.
   */
  public static Answer read(StatementText text, ResultSet result, Cursor cursor)
      throws SQLException, IOException {
    return read(RowLayout.whole(text, result), result, cursor);
  }

  public static Answer read(RowLayout layout, ResultSet result, Cursor cursor)
      throws SQLException, IOException {
    List<Integer> keyColumns = layout.keyColumns();
    RowReader reader = layout.reader();
    RowSpool rows = new RowSpool();
    long keys = 0;
    try {
      while (cursor.next()) {
        rows.add(reader.read(result, 0));
        keys = keyColumns == null ? 0 : Row.mix(keys + reader.hash(result, keyColumns));
      }
      return new Answer(layout, rows, reader.bytesRead(), keyColumns == null ? null : keys);
    } catch (SQLException | IOException | RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  public long rowCount() {
    return rows.size();
  }

  /** Roughly what the rows took on the wire. */
  public long bytes() {
    return bytes;
  }

  RowLayout layout() {
    return layout;
  }

  List<ResultColumn> columns() {
    return layout.columns();
  }

  RowSpool rows() {
    return rows;
  }

  /** Whether both show the same sort keys in the same order, as unordered ones of one size do. */
  boolean hasKeysOf(Answer other) {
    return keys != null && keys.equals(other.keys);
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
