package io.dpsub.it.jdbc;

import static io.dpsub.it.jdbc.Queries.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGResultSetMetaData;
import org.postgresql.PGStatement;
import org.postgresql.copy.CopyManager;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgArray;

/** What applications do with pgjdbc's own types. */
class CastsTest {
  private static final String JOIN = Shop.join("r.id = 3");
  @AutoClose private static TestDatabase database;

  @BeforeAll
  static void create() throws SQLException {
    database = Shop.create(TestServer.shared());
  }

  private static long rewritesIn(Differential.Scene scene) throws Exception {
    return new Differential(database).assertSame("always", "prepareThreshold=5", scene).rewrites();
  }

  @Test
  void pgjdbcsHelpersTakeOurConnection() throws Exception {
    rewritesIn(
        (connection, seen) -> {
          BaseConnection base = (BaseConnection) connection;
          assertThat(
                  new CopyManager(base)
                      .copyIn("COPY note (body) FROM STDIN", new StringReader("a\nb\n")))
              .isEqualTo(2);
          seen.see("array", () -> new PgArray(base, Oid.INT4_ARRAY, "{1,2}").getResultSet());
          seen.see("query", () -> base.execSQLQuery(JOIN));
          BaseStatement statement = (BaseStatement) connection.createStatement();
          statement.execute(JOIN);
          seen.see("flags", () -> statement.executeWithFlags("SELECT 7", 0));
          seen.see("rows", statement::getResultSet);
        });
  }

  @Test
  void aTemporaryTableMadeThroughTheBaseConnectionIsFollowed() throws SQLException {
    try (Connection connection = database.connectDpsub("dpsub.mode=always")) {
      assertThat(Queries.isRewritten(connection, JOIN)).isTrue();
      ((BaseConnection) connection).execSQLUpdate("CREATE TEMP TABLE region (id int, name text)");
      assertThat(Queries.isRewritten(connection, JOIN)).isFalse();
      assertThat(column(connection, JOIN)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNegativePrepareThresholdForcesBinaryTransfer(boolean unwrapped) throws Exception {
    long rewrites =
        rewritesIn(
            (connection, seen) -> {
              PreparedStatement join = connection.prepareStatement(JOIN);
              (unwrapped ? join.unwrap(PGStatement.class) : (PGStatement) join)
                  .setPrepareThreshold(-1);
              ResultSet rows = join.executeQuery();
              assertThat(((PGResultSetMetaData) rows.getMetaData()).getFormat(1)).isOne();
              seen.see("rows", () -> rows);
            });
    assertThat(rewrites).isOne();
  }
}
