package io.dpsub.jdbc.parameter;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Lets a caller's stream be read again from its start. The source is read no sooner than pgjdbc
 * would read it, and its failure is repeated too.
 */
final class StreamTape {
  /** A statement with a longer stream among its parameters is left alone. */
  static final int CAPACITY = 1 << 20;

  private final InputStream source;
  private byte[] recorded = new byte[0];
  private int length;
  private boolean ended;
  private boolean overflowed;
  private @Nullable IOException failure;

  StreamTape(InputStream source) {
    this.source = source;
  }

  boolean overflowed() {
    return overflowed;
  }

  InputStream fromStart() {
    return new InputStream() {
      private int position;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] target, int offset, int wanted) throws IOException {
        if (position == length) {
          int count = pull(target, offset, wanted);
          position = length;
          return count;
        }
        int count = Math.min(wanted, length - position);
        System.arraycopy(recorded, position, target, offset, count);
        position += count;
        return count;
      }
    };
  }

  private int pull(byte[] target, int offset, int wanted) throws IOException {
    if (failure != null) {
      throw failure;
    }
    int count;
    try {
      count = ended ? -1 : source.read(target, offset, wanted);
    } catch (IOException e) {
      failure = e;
      throw e;
    }
    ended = count < 0;
    overflowed |= count > CAPACITY - length;
    if (!ended && !overflowed) {
      if (length + count > recorded.length) {
        recorded = Arrays.copyOf(recorded, 2 * length + count);
      }
      System.arraycopy(target, offset, recorded, length, count);
      length += count;
    }
    return count;
  }
}
