package io.dpsub.pin;

import io.dpsub.sql.text.RewrittenSql;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGobject;

/**
 * The values of one execution, each with the setter that the application used. Immutable, and tied
 * to no connection.
 */
public final class BoundValues implements Binder {
  public static final BoundValues NONE = new BoundValues(List.of());

  /** What an object, its setter and the references to them take, roughly. */
  private static final int OVERHEAD_BYTES = 64;

  private static final int ELEMENT_BYTES = 24;

  /** One call of a setter, with its value. */
  public interface Setter {
    void set(PreparedStatement target, int index) throws SQLException;
  }

  /** The bytes are all that the value and the setter keep alive. */
  public record Value(@Nullable Object value, Setter setter, long bytes) {}

  private final List<Value> bound;

  public BoundValues(List<Value> bound) {
    this.bound = List.copyOf(bound);
  }

  /** Values that nobody changes any more, to be bound with {@code setObject}. */
  public static BoundValues of(List<? extends @Nullable Object> values) {
    List<Value> bound = new ArrayList<>();
    for (Object value : values) {
      bound.add(new Value(value, (to, at) -> to.setObject(at, value), sizeOf(value)));
    }
    return new BoundValues(bound);
  }

  /** The memory that a value takes once bound, roughly. */
  public static long sizeOf(@Nullable Object value) {
    return OVERHEAD_BYTES + contentBytes(value);
  }

  private static long contentBytes(@Nullable Object value) {
    if (value instanceof String text) {
      return 2L * text.length();
    } else if (value instanceof byte[] bytes) {
      return bytes.length;
    } else if (value instanceof PGobject object) {
      return contentBytes(object.getValue());
    } else if (value instanceof BigDecimal number) {
      return contentBytes(number.unscaledValue());
    } else if (value instanceof java.math.BigInteger number) {
      return number.bitLength() / Byte.SIZE;
    } else if (value instanceof Object[] elements) {
      return Arrays.stream(elements).mapToLong(each -> ELEMENT_BYTES + contentBytes(each)).sum();
    }
    return value != null && value.getClass().isArray()
        ? (long) Long.BYTES * Array.getLength(value)
        : 0;
  }

  /** The memory that keeping these takes, roughly. */
  public long bytes() {
    return bound.stream().mapToLong(Value::bytes).sum();
  }

  @Override
  public List<@Nullable Object> values() {
    List<@Nullable Object> values = new ArrayList<>(bound.size());
    bound.forEach(each -> values.add(each.value()));
    return values;
  }

  @Override
  public void bind(int parameter, PreparedStatement target, int marker) throws SQLException {
    bound.get(parameter).setter().set(target, marker);
  }

  /**
   * Each value as the server receives it, by the caller's index. The server is asked, in a round
   * trip or two, and nothing is run.
   *
   * @param query whose markers give a type to the values that pgjdbc sends without one
   */
  public List<TypedText> typed(Connection connection, RewrittenSql query) throws SQLException {
    return TypedText.of(connection, this, query);
  }

  /** Values are user data. */
  @Override
  public String toString() {
    return bound.size() + " values";
  }
}
