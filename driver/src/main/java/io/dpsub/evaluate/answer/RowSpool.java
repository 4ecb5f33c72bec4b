package io.dpsub.evaluate.answer;

import com.google.common.io.FileBackedOutputStream;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;

/** A sequence of rows, written once and read many times. A long one goes to a private file. */
final class RowSpool implements Closeable {
  private static final int MEMORY_BYTES = 1 << 20;

  private final FileBackedOutputStream store = new FileBackedOutputStream(MEMORY_BYTES);
  private final OutputStream out = new BufferedOutputStream(store);
  private int rowBytes;
  private long size;

  void add(Row row) throws IOException {
    byte[] bytes = row.encode();
    out.write(bytes);
    rowBytes = bytes.length;
    size++;
  }

  long size() {
    return size;
  }

  boolean identicalTo(RowSpool other) throws IOException {
    out.flush();
    other.out.flush();
    return store.asByteSource().contentEquals(other.store.asByteSource());
  }

  /** Starts to read from the first row. */
  Reader open() throws IOException {
    out.flush();
    return new Reader(
        new DataInputStream(new BufferedInputStream(store.asByteSource().openStream())), rowBytes);
  }

  @Override
  public void close() throws IOException {
    store.reset();
  }

  record Reader(DataInputStream in, int rowBytes) implements Closeable {
    Row next() throws IOException {
      byte[] bytes = new byte[rowBytes];
      in.readFully(bytes);
      return Row.decode(bytes);
    }

    void skip(long rows) throws IOException {
      in.skipNBytes(rows * rowBytes);
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
