package io.dpsub.it.pin;

import static io.dpsub.it.jdbc.Queries.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.Pin;
import io.dpsub.pin.PinnedQuery;
import io.dpsub.pin.TypedText;
import io.dpsub.sql.text.RewrittenSql;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** The copy of an execution's values that goes to another connection. */
class BoundValuesTest {
  private static final TestForm QUERY =
      TestForm.of(
          "SELECT concat_ws('|', ? + 1, ?, ? - date '2024-01-01'::timestamp, ?, ?, ?, pg_typeof(?))");

  @AutoClose private static TestDatabase database;

  @BeforeAll
  static void create() {
    database = TestServer.shared().createDatabase();
  }

  /** Everything that the values came from is changed or closed before they are used. */
  private static BoundValues recorded() throws SQLException {
    try (Connection connection = database.connect();
        PreparedStatement own = connection.prepareStatement(QUERY.sql())) {
      Parameters parameters = new Parameters();
      Timestamp time = Timestamp.valueOf("2024-01-03 04:00:00");
      Array array = connection.unwrap(PGConnection.class).createArrayOf("int4", new int[] {1, 2});
      parameters.set(own, 1, 41, (to, at) -> to.setInt(at, 41));
      parameters.set(own, 2, "it's", (to, at) -> to.setString(at, "it's"));
      parameters.setMutable(own, 3, time, PreparedStatement::setTimestamp);
      parameters.setMutable(own, 4, array, PreparedStatement::setArray);
      parameters.setStream(
          own,
          5,
          new ByteArrayInputStream(new byte[] {1, 2, 3}),
          2,
          (to, at, stream) -> to.setBinaryStream(at, stream, 2));
      parameters.setReader(own, 6, new StringReader("read"), PreparedStatement::setCharacterStream);
      parameters.set(own, 7, 5L, (to, at) -> to.setLong(at, 5L));
      parameters.set(own, 7, null, (to, at) -> to.setNull(at, Types.OTHER));
      time.setTime(0);
      array.free();
      BoundValues copy = parameters.detach().orElseThrow();
      assertThat(column(own.executeQuery())).isEqualTo(run(connection, copy));
      return copy;
    }
  }

  private static List<String> run(Connection connection, BoundValues values) throws SQLException {
    try (PinnedQuery query = PinnedQuery.open(connection, Pin.NONE, QUERY.text(), true)) {
      query.bind(values);
      return column(((io.dpsub.pin.Outcome.Rows) query.run(0)).rows());
    }
  }

  @Test
  void theCopyBindsOnAnotherConnection() throws SQLException {
    try (Connection side = database.connect()) {
      assertThat(run(side, recorded()))
          .containsExactly("42|it's|2 days 04:00:00|{1,2}|\\x0102|read|bigint");
    }
  }

  @Test
  void eachValueHasATypeAndAText() throws SQLException {
    try (Connection side = database.connect()) {
      List<String> cast = new ArrayList<>();
      for (TypedText value : recorded().typed(side, QUERY.text())) {
        try (PreparedStatement back =
            side.prepareStatement(
                "SELECT concat(pg_typeof(v), ' ', v) FROM CAST(? AS " + value.type() + ") v")) {
          back.setString(1, value.text());
          cast.addAll(column(back.executeQuery()));
        }
      }
      assertThat(cast)
          .containsExactly(
              "integer 41",
              "character varying it's",
              "timestamp without time zone 2024-01-03 04:00:00",
              "integer[] {1,2}",
              "bytea \\x0102",
              "text read",
              "bigint ");
    }
  }

  @Test
  void manyValuesKeepTheirOrder() throws SQLException {
    try (Connection side = database.connect()) {
      List<Integer> numbers = IntStream.range(0, 450).boxed().toList();
      assertThat(BoundValues.of(numbers).typed(side, new RewrittenSql("", List.of())))
          .extracting(value -> Integer.valueOf(value.text()))
          .isEqualTo(numbers);
    }
  }

  @Test
  void theSizeCountsWhatIsKept() {
    List<Object> large = List.of("x".repeat(1000), new byte[1000], new String[] {"y".repeat(500)});
    assertThat(BoundValues.of(large).bytes()).isBetween(4000L, 4500L);
  }
}
