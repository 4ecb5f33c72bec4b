package io.dpsub.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.rowset.serial.SerialBlob;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.geometric.PGpoint;

/** Every setter's value arrives at the marker that the rewrite has moved it to. */
class SettersTest {
  /** The first marker shows its value; the others trade places when the joins do. */
  private static final String SQL =
      "SELECT ?::text AS shown, p.id FROM purchase p JOIN customer c ON c.id = p.customer_id AND p.id > ?"
          + " JOIN region r ON r.id = c.region_id AND r.id = ? WHERE c.id < ? ORDER BY p.id";

  @AutoClose private static TestDatabase database;

  private interface Setter {
    void set(PreparedStatement statement) throws Exception;
  }

  @BeforeAll
  static void create() throws SQLException {
    database = Shop.create(TestServer.shared());
  }

  @SuppressWarnings("deprecation")
  private static List<Setter> repeatable() {
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    return List.of(
        s -> s.setNull(1, Types.INTEGER),
        s -> s.setNull(1, Types.OTHER, "uuid"),
        s -> s.setBoolean(1, true),
        s -> s.setByte(1, (byte) 7),
        s -> s.setShort(1, (short) 8),
        s -> s.setInt(1, 9),
        s -> s.setLong(1, 1L << 40),
        s -> s.setFloat(1, 1.5f),
        s -> s.setDouble(1, 2.25),
        s -> s.setBigDecimal(1, new BigDecimal("3.140")),
        s -> s.setString(1, "it's ? */"),
        s -> s.setString(1, null),
        s -> s.setTime(1, Time.valueOf("10:11:12")),
        s -> s.setTime(1, Time.valueOf("10:11:12"), tokyo),
        s -> s.setDate(1, Date.valueOf("2024-02-29"), tokyo),
        s -> s.setObject(1, LocalDate.of(2024, 2, 29)),
        s -> s.setObject(1, OffsetDateTime.parse("2024-02-29T10:00+02:00")),
        s -> s.setObject(1, new UUID(1, 2)),
        s -> s.setObject(1, "12", Types.INTEGER),
        s -> s.setObject(1, 1.2345, Types.NUMERIC, 2),
        s -> s.setAsciiStream(1, bytes("ascii and more"), 5),
        s -> s.setUnicodeStream(1, bytes("größe"), 5),
        s -> s.setBinaryStream(1, bytes("binary"), 3),
        s -> s.setBinaryStream(1, bytes("binary"), 4L),
        s -> s.setBinaryStream(1, bytes("x".repeat(60_000))),
        s -> s.setBinaryStream(1, null, 0),
        s -> s.setCharacterStream(1, new StringReader("characters"), 4),
        s -> s.setCharacterStream(1, new StringReader("größe")),
        reused(new byte[] {1, 2}, (s, value) -> s.setBytes(1, value), value -> value[0]++),
        reused(new Date(0), (s, value) -> s.setDate(1, value), value -> value.setTime(1L << 40)),
        reused(
            new Timestamp(0),
            (s, value) -> s.setTimestamp(1, value),
            value -> value.setNanos(5000)),
        reused(
            (Calendar) tokyo.clone(),
            (s, value) -> s.setTimestamp(1, new Timestamp(0), value),
            value -> value.setTimeZone(TimeZone.getTimeZone("UTC"))),
        reused(new int[][] {{1, 2}}, (s, value) -> s.setObject(1, value), value -> value[0][0]++),
        reused(new PGpoint(1, 2), (s, value) -> s.setObject(1, value), value -> value.move(3, 4)),
        s -> {
          Array array = s.getConnection().createArrayOf("text", new String[] {"a", "b,c"});
          s.setArray(1, array);
          array.free();
        });
  }

  private interface Use<V> {
    void set(PreparedStatement statement, V value) throws SQLException;
  }

  /** Changes the value between setting and executing. */
  private static <V> Setter reused(V value, Use<V> use, Consumer<V> change) {
    return statement -> {
      use.set(statement, value);
      change.accept(value);
    };
  }

  private static InputStream bytes(String text) {
    return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
  }

  private static Differential.Activity play(
      String settings, boolean autoCommit, String sql, Supplier<List<Setter>> setters)
      throws Exception {
    return new Differential(database)
        .assertSame(
            "always",
            settings,
            (connection, seen) -> {
              connection.setAutoCommit(autoCommit);
              PreparedStatement statement = connection.prepareStatement(sql);
              for (Setter setter : setters.get()) {
                statement.clearParameters();
                statement.setInt(2, 100);
                statement.setInt(3, 3);
                statement.setInt(4, 50);
                seen.act("set", () -> setter.set(statement));
                seen.see("rows", statement::executeQuery);
                seen.session(connection);
              }
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"prepareThreshold=5", "prepareThreshold=-1", "preferQueryMode=simple"})
  void valuesArrive(String settings) throws Exception {
    Differential.Activity activity = play(settings, true, SQL, SettersTest::repeatable);
    assertThat(activity.rewrites()).isEqualTo(repeatable().size());
    assertThat(activity.fallbacks()).isZero();
  }

  @Test
  void anUntypedNullKeepsTheTypeBeforeIt() throws Exception {
    Setter setter =
        s -> {
          s.setLong(1, 1);
          s.setObject(1, null);
        };
    assertThat(
            play("prepareThreshold=5", true, SQL.replace("?::text", "?"), () -> List.of(setter))
                .rewrites())
        .isOne();
  }

  @Test
  void whatCannotBeSentTwiceIsLeftAlone() throws Exception {
    List<Setter> setters =
        List.of(
            s -> s.setBinaryStream(1, new ByteArrayInputStream(new byte[2 << 20])),
            s -> s.setBinaryStream(1, new ByteArrayInputStream(new byte[2 << 20]), 2 << 20),
            s -> s.setCharacterStream(1, new StringReader("x".repeat(2 << 20))),
            s -> s.setObject(1, bytes("text"), Types.LONGVARCHAR),
            s -> s.setObject(1, new StringBuilder("mutable"), Types.VARCHAR),
            s -> s.setBlob(1, new SerialBlob(new byte[3])),
            s -> s.setBlob(1, bytes("large object")),
            s -> s.setNString(1, "refused, and so not set"),
            s -> s.setInt(5, 0));
    assertThat(
            play(
                    "prepareThreshold=5",
                    false,
                    SQL.replace("?::text", "?::text IS NULL"),
                    () -> setters)
                .rewrites())
        .isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "true, prepareThreshold=5",
    "false, prepareThreshold=5",
    "false, autosave=always",
    "false, prepareThreshold=-1"
  })
  void aBrokenStreamFailsAsItWouldHave(boolean autoCommit, String settings) throws Exception {
    InputStream broken =
        new InputStream() {
          @Override
          public int read() throws IOException {
            throw new IOException("the disk is gone");
          }
        };
    Setter tooShort = s -> s.setBinaryStream(1, bytes("short"), 10);
    Setter failing = s -> s.setBinaryStream(1, new SequenceInputStream(bytes("start"), broken), 10);
    for (Setter setter : List.of(tooShort, failing)) {
      assertThat(play(settings, autoCommit, SQL, () -> List.of(setter)).rewrites()).isZero();
    }
  }
}
