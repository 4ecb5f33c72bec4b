package io.dpsub.stats.read;

import io.dpsub.stats.StatementTimeout;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;

/**
 * A read-only transaction for catalog queries. Its settings are local and its statements unnamed,
 * so it leaves nothing behind on a server connection that PgBouncer hands to someone else.
 */
public final class CatalogTransaction implements AutoCloseable {
  private static final String LOCK_NOT_AVAILABLE = "55P03";

  /** The search path makes the server qualify names; the formats make values alike everywhere. */
  private static final String BEGIN =
      """
      BEGIN ISOLATION LEVEL READ COMMITTED, READ ONLY;
      SET LOCAL lock_timeout = 200;
      SET LOCAL search_path = pg_catalog, pg_temp;
      SET LOCAL role TO DEFAULT;
      SET LOCAL jit = off;
      SET LOCAL max_parallel_workers_per_gather = 0;
      SET LOCAL quote_all_identifiers = off;
      SET LOCAL standard_conforming_strings = on;
      SET LOCAL TimeZone = 'UTC';
      SET LOCAL IntervalStyle = postgres""";

  /** Marks a select item as users' text, which is read with {@link ServerText}. */
  private static final Pattern USERS_TEXT = Pattern.compile("\\{\\{(.*?)}}", Pattern.DOTALL);

  private final Connection connection;
  private final ServerText serverText;

  /** Takes one row of a result. */
  @FunctionalInterface
  interface RowHandler {
    void accept(ResultSet row) throws SQLException;
  }

  private CatalogTransaction(Connection connection) throws SQLException {
    this.connection = connection;
    serverText = new ServerText(connection);
  }

  /**
   * Begins on a connection in autocommit mode.
   *
   * @param role the role to read as, or null for the login role
   * @param timeout the limit for each query
   */
  public static CatalogTransaction begin(
      Connection connection, @Nullable String role, Duration timeout) throws SQLException {
    CatalogTransaction transaction = new CatalogTransaction(connection);
    try {
      transaction.execute(BEGIN + "; " + StatementTimeout.atMost(timeout.toMillis()));
      if (role != null) {
        transaction.execute("SELECT set_config('role', ?, true)", role);
      }
      return transaction;
    } catch (SQLException e) {
      if (!connection.isClosed()) {
        transaction.close();
      }
      throw e;
    }
  }

  /** Whether a query gave up waiting for a lock. */
  public static boolean isLockTimeout(SQLException e) {
    return LOCK_NOT_AVAILABLE.equals(e.getSQLState());
  }

  /** The session's state right after logging in. */
  public Login login() throws SQLException {
    List<Login> login = new ArrayList<>();
    query(
        "SELECT session_user, current_user, reset_val FROM pg_settings WHERE name = 'search_path'",
        row -> login.add(new Login(row.getString(1), row.getString(2), row.getString(3))));
    return login.get(0);
  }

  void query(String sql, RowHandler handler, Object... parameters) throws SQLException {
    String expanded =
        USERS_TEXT
            .matcher(sql)
            .replaceAll(item -> Matcher.quoteReplacement(serverText.item(item.group(1))));
    try (PreparedStatement statement = prepare(expanded, parameters);
        ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        handler.accept(rows);
      }
    }
  }

  void execute(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      statement.execute();
    }
  }

  private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statement.unwrap(PGStatement.class).setPrepareThreshold(0);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  @Override
  public void close() throws SQLException {
    execute("ROLLBACK");
  }
}
