package io.dpsub.it.pin;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.OriginalColumns;
import io.dpsub.sql.text.StatementText;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

class OriginalColumnsTest {
  private static final String TABLE = "CREATE TEMP TABLE t (price numeric(8, 2) NOT NULL)";
  private static final String FORM = "SELECT price FROM t UNION ALL SELECT 1.5";

  private static ResultSetMetaData ofForm(Connection connection) throws SQLException {
    return connection.createStatement().executeQuery(FORM).getMetaData();
  }

  private static OriginalColumns original(Connection connection, boolean prepared)
      throws SQLException {
    String sql = "SELECT price FROM t WHERE price > " + (prepared ? "?" : "{fn abs(1)}") + "; ";
    return new OriginalColumns(
        connection.unwrap(BaseConnection.class),
        StatementText.of(sql, prepared, true),
        prepared ? BoundValues.of(List.of(1)) : BoundValues.NONE,
        true);
  }

  @Test
  void aLengthThatOnlyPlanningFindsIsKept() throws SQLException {
    String sql =
        "SELECT CASE WHEN 1 = 1 THEN CAST(relname AS char(3)) ELSE 'other' END FROM pg_class";
    try (TestDatabase database = TestServer.shared().createDatabase();
        Connection connection = database.connect()) {
      ResultSetMetaData ran = connection.createStatement().executeQuery(sql).getMetaData();
      OriginalColumns original =
          new OriginalColumns(
              connection.unwrap(BaseConnection.class),
              StatementText.of(sql, false, true),
              BoundValues.NONE,
              true);
      // It is 3 up to version 18, and unlimited in 19.
      assertThat(original.orElse(ran, true).getPrecision(1)).isEqualTo(ran.getPrecision(1));
    }
  }

  @ParameterizedTest
  @MethodSource("io.dpsub.it.jdbc.Differential#driverSettings")
  void theOriginalIsDescribedAndNoTransactionIsBegunOrHarmed(String settings) throws SQLException {
    try (TestDatabase database = TestServer.shared().createDatabase();
        Connection connection = database.connect(settings.split("&"))) {
      execute(connection, TABLE);
      connection.setAutoCommit(false);
      ResultSetMetaData form = ofForm(connection);
      assertThat(form.getPrecision(1)).isNotEqualTo(8);
      for (boolean prepared : List.of(true, false)) {
        for (boolean untouched : List.of(true, false)) {
          ResultSetMetaData described = original(connection, prepared).orElse(form, untouched);
          assertThat(described.getPrecision(1)).isEqualTo(8);
          assertThat(described.getTableName(1)).isEqualTo("t");
        }
      }

      connection.commit();
      assertThat(original(connection, true).orElse(form, false).getScale(1)).isEqualTo(2);
      assertThat(connection.unwrap(BaseConnection.class).getTransactionState())
          .isEqualTo(TransactionState.IDLE);

      execute(connection, "ALTER TABLE t RENAME TO gone");
      assertThat(original(connection, true).orElse(form, false)).isSameAs(form);
      assertThat(column(connection, "SELECT count(*) FROM gone")).containsExactly("0");
    }
  }
}
