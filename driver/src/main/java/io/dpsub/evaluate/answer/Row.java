package io.dpsub.evaluate.answer;

import java.nio.ByteBuffer;

/** What is kept of a row. */
final class Row {
  /** Rows of one group are tied under the ORDER BY, so they may change places. */
  final long group;

  /** Covers everything but the finite floating-point values. */
  final long hash;

  final double[] floats;

  Row(long group, long hash, double[] floats) {
    this.group = group;
    this.hash = hash;
    this.floats = floats;
  }

  static int bytes(int floatColumns) {
    return Long.BYTES * (2 + floatColumns);
  }

  static Row decode(byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    Row row =
        new Row(buffer.getLong(), buffer.getLong(), new double[bytes.length / Long.BYTES - 2]);
    buffer.asDoubleBuffer().get(row.floats);
    return row;
  }

  byte[] encode() {
    ByteBuffer buffer = ByteBuffer.allocate(bytes(floats.length)).putLong(group).putLong(hash);
    buffer.asDoubleBuffer().put(floats);
    return buffer.array();
  }

  Row inGroup(long other) {
    return new Row(other, hash, floats);
  }

  /** Equal for rows that may stand for each other, floating-point values aside. */
  long key() {
    return mix(hash + mix(group));
  }

  /** Equal for rows that may stand for each other with no tolerance. */
  long exactKey() {
    long key = key();
    for (double value : floats) {
      key = mix(key + Double.doubleToLongBits(value));
    }
    return key;
  }

  /** SplitMix64's finalizer, so that sums of keys do not cancel. */
  static long mix(long bits) {
    long mixed = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }
}
