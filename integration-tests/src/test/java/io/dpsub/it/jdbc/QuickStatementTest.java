package io.dpsub.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.postgresql.jdbc.PgConnection;

/** Memory shows new work on the path of a quick statement, whatever the machine's speed. */
class QuickStatementTest {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @Test
  void aLookupThatIsPreparedAnewAllocatesLittleMoreThanWithPgjdbc() throws SQLException {
    try (TestDatabase database = TestServer.shared().createDatabase();
        Connection connection = database.connectDpsub()) {
      database.execute("CREATE TABLE account (id int PRIMARY KEY)");

      long extra = leastBytes(connection) - leastBytes(connection.unwrap(PgConnection.class));

      assertThat(extra).isLessThan(900);
    }
  }

  /** The least, since a run that stalls is handed over. */
  private static long leastBytes(Connection connection) throws SQLException {
    long least = Long.MAX_VALUE;
    for (int run = 0; run < 200; run++) {
      long before = THREADS.getCurrentThreadAllocatedBytes();
      try (PreparedStatement lookup =
          connection.prepareStatement("SELECT id FROM account WHERE id = ?")) {
        lookup.setInt(1, 3);
        try (ResultSet rows = lookup.executeQuery()) {
          rows.next();
        }
      }
      least = Math.min(least, THREADS.getCurrentThreadAllocatedBytes() - before);
    }
    return least;
  }
}
