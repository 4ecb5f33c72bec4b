package io.dpsub.jdbc.parameter;

import io.dpsub.jdbc.capture.StoredValue;
import io.dpsub.pin.Binder;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.BoundValues.Setter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgArray;
import org.postgresql.util.PGobject;

/**
 * The setters that a caller has used, kept so that they can be repeated on a form's markers. Each
 * goes to the caller's statement first, so that pgjdbc's checks and errors stay its own.
 */
public final class Parameters implements Binder {
  /** A setter that can be given another value. */
  public interface ValueSetter<V> {
    void set(PreparedStatement target, int index, @Nullable V value) throws SQLException;
  }

  /** Cuts a value loose from the caller's connection or stream; null if it cannot be. */
  private interface Detacher {
    BoundValues.@Nullable Value detach() throws SQLException;
  }

  /**
   * @param setter null if the value cannot be sent twice
   * @param typedBy what a NULL replaced, since pgjdbc gives an untyped NULL the type of that
   * @param type the server's name for the type that the caller declared, if any
   */
  private record Binding(
      @Nullable Object value,
      @Nullable Setter setter,
      @Nullable Detacher detacher,
      @Nullable Binding typedBy,
      @Nullable String type) {}

  /** For a statement that is always left alone: it only passes each value on. */
  public static final Parameters UNRECORDED = new Parameters(List.of(), false);

  private final List<@Nullable Binding> bindings;
  private final boolean records;

  public Parameters() {
    this(new ArrayList<>(), true);
  }

  private Parameters(List<@Nullable Binding> bindings, boolean records) {
    this.bindings = bindings;
    this.records = records;
  }

  /** A copy that no setter changes, which any thread may {@link #detachWithoutStreams}. */
  public Parameters snapshot() {
    return new Parameters(new ArrayList<>(bindings), false);
  }

  /** A calendar that the caller's later changes do not reach, if that matters. */
  public @Nullable Calendar kept(@Nullable Calendar calendar) {
    return calendar == null || !records ? calendar : (Calendar) calendar.clone();
  }

  /** For a value that cannot change. The index counts from 1. */
  public void set(PreparedStatement target, int index, @Nullable Object value, Setter setter)
      throws SQLException {
    setter.set(target, index);
    if (records) {
      record(index, value, setter, null);
    }
  }

  /** What cannot be copied is not repeated; a second large object, for one, would be a write. */
  public <V> void setMutable(
      PreparedStatement target, int index, @Nullable V value, ValueSetter<V> setter)
      throws SQLException {
    setter.set(target, index, value);
    if (!records) {
      return;
    }
    @SuppressWarnings("unchecked") // A copy has the class of its original.
    V copy = value == null ? null : (V) new ValueCopier(target).copy(value);
    boolean repeatable = value == null || copy != null;
    record(
        index,
        copy,
        repeatable ? (to, at) -> setter.set(to, at, copy) : null,
        copy instanceof PgArray array && value instanceof PgArray given
            ? detacher(array, given.getBaseTypeName())
            : null);
  }

  /** The type comes ready, since looking it up could need the caller's connection. */
  private static Detacher detacher(PgArray array, String elementType) {
    return () -> {
      PGobject text = new PGobject();
      text.setType(elementType + "[]");
      text.setValue(array.toString());
      return new BoundValues.Value(
          text, (to, at) -> to.setObject(at, text), BoundValues.sizeOf(text));
    };
  }

  /** The length is negative if the caller gave none. */
  public void setStream(
      PreparedStatement target,
      int index,
      @Nullable InputStream value,
      long length,
      ValueSetter<InputStream> setter)
      throws SQLException {
    if (!records || value == null || length > StreamTape.CAPACITY) {
      setMutable(target, index, value, setter);
      return;
    }
    StreamTape tape = new StreamTape(value);
    Setter fromStart = (to, at) -> setter.set(to, at, tape.fromStart());
    fromStart.set(target, index);
    record(
        index, value, tape.overflowed() ? null : fromStart, () -> detached(tape, length, setter));
  }

  private static BoundValues.@Nullable Value detached(
      StreamTape tape, long length, ValueSetter<InputStream> setter) {
    try {
      byte[] bytes = tape.fromStart().readNBytes(length < 0 ? StreamTape.CAPACITY : (int) length);
      Setter again = (to, at) -> setter.set(to, at, new ByteArrayInputStream(bytes));
      return bytes.length < length
          ? null
          : new BoundValues.Value(null, again, BoundValues.sizeOf(bytes));
    } catch (IOException e) {
      return null; // The tape gives pgjdbc the same failure.
    }
  }

  public void setReader(
      PreparedStatement target, int index, @Nullable Reader value, ValueSetter<Reader> setter)
      throws SQLException {
    if (!records || value == null) {
      setMutable(target, index, value, setter);
      return;
    }
    CopyingReader reader = new CopyingReader(value);
    setter.set(target, index, reader);
    String text = reader.text();
    record(
        index,
        text,
        text == null ? null : (to, at) -> setter.set(to, at, new StringReader(text)),
        null);
  }

  private void record(
      int index, @Nullable Object value, @Nullable Setter setter, @Nullable Detacher detacher) {
    while (bindings.size() < index) {
      bindings.add(null);
    }
    Binding earlier = value == null ? bindings.get(index - 1) : null;
    Binding typedBy = earlier != null && earlier.typedBy() != null ? earlier.typedBy() : earlier;
    bindings.set(index - 1, new Binding(value, setter, detacher, typedBy, null));
  }

  /** Notes the type of a value that was just set, where its class does not tell. */
  public void declare(int index, int sqlType) {
    Binding was = records ? bindings.get(index - 1) : null;
    if (was != null
        && (was.value() == null || was.value() instanceof String || was.value() instanceof Enum)) {
      bindings.set(
          index - 1,
          new Binding(was.value(), was.setter(), was.detacher(), was.typedBy(), typeName(sqlType)));
    }
  }

  private static String typeName(int sqlType) {
    return switch (sqlType) {
      case Types.TINYINT, Types.SMALLINT -> "int2";
      case Types.INTEGER -> "int4";
      case Types.BIGINT -> "int8";
      case Types.REAL -> "float4";
      case Types.FLOAT, Types.DOUBLE -> "float8";
      case Types.NUMERIC, Types.DECIMAL -> "numeric";
      case Types.BIT, Types.BOOLEAN -> "bool";
      case Types.VARCHAR, Types.LONGVARCHAR -> "varchar";
      case Types.DATE -> "date";
      default -> "unknown";
    };
  }

  public void clear() {
    if (records) {
      bindings.clear();
    }
  }

  /** Whether the first {@code count} are all set, each to something that can be sent twice. */
  public boolean canRepeat(int count) {
    for (Binding binding : bindings) {
      if (binding == null || binding.setter() == null) {
        return false;
      }
    }
    return count <= bindings.size();
  }

  /** A stream counts as NULL. */
  @Override
  public List<@Nullable Object> values() {
    List<@Nullable Object> values = new ArrayList<>(bindings.size());
    for (Binding binding : bindings) {
      values.add(
          binding == null || binding.value() instanceof InputStream ? null : binding.value());
    }
    return values;
  }

  /** The values for a captured workload, with their declared types; a stream stands for its own. */
  public List<@Nullable Object> typedValues() {
    List<@Nullable Object> values = new ArrayList<>(bindings.size());
    for (Binding binding : bindings) {
      Object value = binding == null ? null : binding.value();
      values.add(
          binding == null || binding.type() == null
              ? value
              : StoredValue.typed(binding.type(), value == null ? null : value.toString()));
    }
    return values;
  }

  @Override
  public void bind(int parameter, PreparedStatement target, int marker) throws SQLException {
    repeat(bindings.get(parameter), target, marker);
  }

  private static void repeat(@Nullable Binding binding, PreparedStatement target, int marker)
      throws SQLException {
    if (binding != null && binding.setter() != null) {
      repeat(binding.typedBy(), target, marker);
      binding.setter().set(target, marker);
    }
  }

  /**
   * A copy for another thread and connection, to be taken on the caller's thread. Nothing if a
   * value is missing or cannot be copied.
   */
  public Optional<BoundValues> detach() {
    List<BoundValues.Value> values = new ArrayList<>(bindings.size());
    try {
      for (Binding binding : bindings) {
        BoundValues.Value value = binding == null ? null : detach(binding);
        if (value == null) {
          return Optional.empty();
        }
        values.add(value);
      }
    } catch (SQLException e) {
      return Optional.empty();
    }
    return Optional.of(new BoundValues(values));
  }

  /** As {@link #detach}, while pgjdbc may still be reading a stream. */
  public Optional<BoundValues> detachWithoutStreams() {
    return bindings.stream().anyMatch(Parameters::isStream) ? Optional.empty() : detach();
  }

  private static boolean isStream(@Nullable Binding binding) {
    return binding != null
        && (binding.value() instanceof InputStream || isStream(binding.typedBy()));
  }

  private static BoundValues.@Nullable Value detach(Binding binding) throws SQLException {
    Setter setter = binding.setter();
    if (setter == null) {
      return null;
    } else if (binding.detacher() != null) {
      return binding.detacher().detach();
    }
    BoundValues.Value typedBy = binding.typedBy() == null ? null : detach(binding.typedBy());
    if (typedBy == null) {
      return new BoundValues.Value(binding.value(), setter, BoundValues.sizeOf(binding.value()));
    }
    Setter both =
        (to, at) -> {
          typedBy.setter().set(to, at);
          setter.set(to, at);
        };
    return new BoundValues.Value(null, both, typedBy.bytes());
  }
}
