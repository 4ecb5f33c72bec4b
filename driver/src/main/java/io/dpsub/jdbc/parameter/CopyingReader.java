package io.dpsub.jdbc.parameter;

import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Keeps what pgjdbc reads from a caller's reader, all of which it reads when it is set. */
final class CopyingReader extends Reader {
  private final Reader source;
  private final StringBuilder copy = new StringBuilder();

  CopyingReader(Reader source) {
    this.source = source;
  }

  /** What was read, or null if that was too much to keep. */
  @Nullable String text() {
    return copy.length() > StreamTape.CAPACITY ? null : copy.toString();
  }

  @Override
  public int read(char[] target, int offset, int wanted) throws IOException {
    int count = source.read(target, offset, wanted);
    if (count > 0 && copy.length() <= StreamTape.CAPACITY) {
      copy.append(target, offset, count);
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
