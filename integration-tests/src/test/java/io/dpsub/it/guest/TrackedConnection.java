package io.dpsub.it.guest;

import io.dpsub.jdbc.session.EffectScanner;
import io.dpsub.jdbc.session.QuestionAllowance;
import io.dpsub.jdbc.session.SessionTracker;
import io.dpsub.pin.ServerSession;
import io.dpsub.stats.ConnectionSettings;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.postgresql.core.BaseConnection;

/** An application's pgjdbc connection, with a tracker that is told of its statements. */
final class TrackedConnection implements AutoCloseable {
  final BaseConnection connection;
  final SessionTracker tracker;

  TrackedConnection(String url) throws SQLException {
    connection = DriverManager.getConnection(url).unwrap(BaseConnection.class);
    tracker =
        new SessionTracker(
            connection,
            () -> ConnectionSettings.atLogin(url, new Properties()),
            ConcurrentHashMap.newKeySet(),
            new QuestionAllowance(System::nanoTime));
  }

  /** Returns whether it succeeded. */
  boolean execute(String sql, Object... values) {
    boolean succeeded = true;
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      statement.execute();
    } catch (SQLException e) {
      succeeded = false;
    }
    tracker.executed(
        EffectScanner.effectOf(sql).with(List.of(values)),
        succeeded,
        connection.getTransactionState());
    return succeeded;
  }

  void end(boolean commit) throws SQLException {
    if (commit) {
      connection.commit();
    } else {
      connection.rollback();
    }
    tracker.transactionEnded(commit);
  }

  ServerSession session() throws SQLException {
    return Objects.requireNonNull(tracker.ask(connection));
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
