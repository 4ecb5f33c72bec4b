package io.dpsub.jdbc.parameter;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.Date;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PgArray;
import org.postgresql.util.PGobject;

/** Copies mutable values. pgjdbc encodes one when it is set, so callers may reuse it at once. */
record ValueCopier(Statement statement) {
  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          String.class,
          Integer.class,
          Long.class,
          Short.class,
          Byte.class,
          Boolean.class,
          Character.class,
          Float.class,
          Double.class,
          BigDecimal.class,
          BigInteger.class,
          UUID.class);

  /** A value that will not change, or null for a kind that we cannot copy. */
  @SuppressWarnings("JavaUtilDate") // The caller chose the type.
  @Nullable Object copy(Object value) throws SQLException {
    if (IMMUTABLE.contains(value.getClass())
        || value instanceof Temporal
        || value instanceof Enum) {
      return value;
    } else if (value instanceof Date date) {
      return date.clone();
    } else if (value instanceof Calendar calendar) {
      return calendar.clone();
    } else if (value instanceof PGobject object) {
      return copyOfObject(object);
    } else if (value instanceof PgArray array) {
      // Callers free an array as soon as it is set.
      BaseConnection connection = statement.getConnection().unwrap(BaseConnection.class);
      int oid = connection.getTypeInfo().getPGArrayType(array.getBaseTypeName());
      byte[] bytes = array.toBytes();
      return bytes == null
          ? new PgArray(connection, oid, array.toString())
          : new PgArray(connection, oid, bytes);
    }
    if (value instanceof byte[] bytes) {
      return bytes.length > StreamTape.CAPACITY ? null : bytes.clone();
    }
    return value.getClass().isArray() ? copyOfArray(value) : null;
  }

  /** A subclass from elsewhere may have fields that cloning would share. */
  private static @Nullable Object copyOfObject(PGobject object) {
    try {
      return object.getClass().getName().startsWith("org.postgresql.") ? object.clone() : null;
    } catch (CloneNotSupportedException e) {
      return null;
    }
  }

  private @Nullable Object copyOfArray(Object array) throws SQLException {
    int length = Array.getLength(array);
    Object copy = Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    if (copy instanceof Object[] elements) {
      for (int i = 0; i < length; i++) {
        if (elements[i] != null) {
          Object element = copy(elements[i]);
          if (element == null) {
            return null;
          }
          elements[i] = element;
        }
      }
    }
    return copy;
  }
}
