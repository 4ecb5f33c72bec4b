package io.dpsub.it.jdbc;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.postgresql.PGConnection;
import org.postgresql.PGResultSetMetaData;
import org.postgresql.jdbc.PreferQueryMode;

/** Fixed scenes for the differential harness. Each runs at least one join that can be rewritten. */
final class Scenes {
  private static final String JOIN = Shop.join("r.id = 3");
  private static final String PREPARED = Shop.join("r.id = ? AND p.amount > ?");
  private static final String WRITE = "INSERT INTO note (body) VALUES ('kept')";
  private static final AtomicInteger SHAPES = new AtomicInteger();

  private Scenes() {}

  static void executeForms(Connection connection, Transcript seen) throws SQLException {
    Statement statement = connection.createStatement();
    List<Transcript.Observation> forms =
        List.of(
            () -> statement.executeQuery(JOIN),
            () -> statement.execute(JOIN),
            () -> statement.executeUpdate(JOIN),
            () -> statement.executeLargeUpdate(JOIN),
            () -> statement.execute(JOIN, Statement.NO_GENERATED_KEYS),
            () -> statement.execute(JOIN, Statement.RETURN_GENERATED_KEYS),
            () -> statement.execute(JOIN, new int[] {1}),
            () -> statement.execute(JOIN + ";\n"),
            () -> statement.execute(JOIN + "; " + WRITE + "; " + JOIN),
            () -> statement.executeQuery(JOIN + "; " + JOIN),
            () -> statement.executeUpdate(WRITE, new String[] {"body"}),
            () -> statement.execute(Shop.join("p.day > {d '2024-03-01'} AND r.id = {fn abs(-3)}")),
            () -> statement.execute(Shop.join("'{\"a\": 1}'::jsonb ? 'a' AND r.id = 3")),
            () -> statement.execute(Shop.join("r.id = 'three'")),
            () -> statement.execute(Shop.join("r.missing = 3")),
            () -> statement.execute(Shop.join("r.id = = 3")));
    for (Transcript.Observation form : forms) {
      seen.see("result", form);
      seen.see("keys", statement::getGeneratedKeys);
      for (int i = 0; i < 4; i++) {
        seen.state(statement);
        seen.see("rows", statement::getResultSet);
        seen.see("more", statement::getMoreResults);
      }
    }
    statement.setEscapeProcessing(false);
    seen.see("no escapes", () -> statement.execute(Shop.join("r.id = {fn abs(-3)}")));
  }

  static void batchesAndCalls(Connection connection, Transcript seen) throws SQLException {
    PreparedStatement join = prepare(connection);
    seen.see("join", join::executeQuery);
    seen.see("text on a prepared statement", () -> join.executeQuery(JOIN));
    join.addBatch();
    seen.see("batch of joins", join::executeBatch);
    seen.state(join);
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO note (body) VALUES (?)", new String[] {"body"});
    for (String body : List.of("one", "two")) {
      insert.setString(1, body);
      insert.addBatch();
    }
    seen.see("batch", insert::executeLargeBatch);
    seen.see("keys", insert::getGeneratedKeys);
    CallableStatement call = connection.prepareCall("{? = call upper(?)}");
    call.registerOutParameter(1, Types.VARCHAR);
    call.setString(2, "called");
    seen.see("call", () -> call.execute() + call.getString(1));
    seen.see("join as a call", () -> connection.prepareCall(JOIN).executeQuery());
  }

  /** pgjdbc cannot describe a statement in the simple protocol. */
  static boolean canDescribe(Connection connection) {
    return ((PGConnection) connection).getPreferQueryMode() != PreferQueryMode.SIMPLE;
  }

  static void metadata(Connection connection, Transcript seen) throws SQLException {
    PreparedStatement join = prepare(connection);
    for (int run = 0; run < 7; run++) {
      if (canDescribe(connection)) {
        seen.see("before", join::getMetaData);
        seen.see("types", () -> join.getParameterMetaData().getParameterTypeName(2));
      }
      ResultSet rows = join.executeQuery();
      seen.see("while open", join::getMetaData);
      seen.see(
          "table", () -> rows.getMetaData().unwrap(PGResultSetMetaData.class).getBaseTableName(3));
      seen.see("by label", () -> rows.next() ? rows.getString("REGION") : null);
      rows.close();
    }
  }

  static void cursors(Connection connection, Transcript seen) throws SQLException {
    connection.setAutoCommit(false);
    List<ResultSet> cursors = new ArrayList<>();
    for (int size = 1; size <= 3; size++) {
      PreparedStatement join = prepare(connection);
      join.setFetchSize(size);
      join.setMaxRows(size == 2 ? 3 : 0);
      join.setMaxFieldSize(size == 3 ? 4 : 0);
      cursors.add(join.executeQuery());
    }
    for (int i = 0; i < 15; i++) {
      ResultSet cursor = cursors.get(i % 3);
      seen.see("fetch", () -> cursor.next() ? cursor.getString(2) : "end");
    }
    seen.session(connection);
    connection.commit();
    cursors.forEach(cursor -> seen.see("after commit", () -> cursor));
    ResultSet scrolled =
        connection
            .createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)
            .executeQuery(JOIN);
    seen.see("scroll", () -> scrolled.absolute(-2) && scrolled.previous() ? scrolled.getInt(1) : 0);
  }

  static void closeOnCompletion(Connection connection, Transcript seen) throws SQLException {
    for (int way = 0; way < 5; way++) {
      PreparedStatement join = prepare(connection);
      join.closeOnCompletion();
      ResultSet rows = join.executeQuery();
      seen.state(join);
      switch (way) {
        case 0 -> rows.close();
        case 1 -> seen.see("again", join::executeQuery);
        case 2 -> seen.see("more", join::getMoreResults);
        case 3 -> seen.see("more", () -> join.getMoreResults(Statement.CLOSE_CURRENT_RESULT));
        default -> join.close();
      }
      seen.state(join);
      seen.see("rows closed", rows::isClosed);
    }
  }

  static void warnings(Connection connection, Transcript seen) throws SQLException {
    Statement statement = connection.createStatement();
    for (boolean autoCommit : List.of(true, false)) {
      connection.setAutoCommit(autoCommit);
      seen.see(
          "notice",
          () ->
              statement.executeQuery(
                  Shop.join("r.id = 3 AND numnode(plainto_tsquery('english', 'the')) = 0")));
      seen.see("first", () -> statement.getWarnings().getMessage());
      seen.see("clean", () -> statement.executeQuery(JOIN));
      seen.state(statement);
    }
  }

  static void transactions(Connection connection, Transcript seen) throws SQLException {
    Statement statement = connection.createStatement();
    statement.execute("BEGIN");
    statement.execute(WRITE);
    seen.see("begun by hand", () -> statement.executeQuery(JOIN));
    seen.session(connection);
    statement.execute("ROLLBACK");
    connection.setAutoCommit(false);
    statement.execute("SET join_collapse_limit = 7");
    statement.execute("SET LOCAL statement_timeout = '1min'");
    statement.execute(WRITE);
    Savepoint savepoint = connection.setSavepoint("dpsub_attempt");
    seen.see("in a transaction", () -> prepare(connection).executeQuery());
    seen.see(
        "locks",
        () ->
            statement.executeQuery(
                "SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND relation = 'region'::regclass"));
    seen.session(connection);
    seen.see(
        "own error",
        () -> statement.executeQuery(Shop.join("r.id = 3 AND p.id / (c.id - c.id) = 1")));
    seen.see("aborted", () -> statement.executeQuery(JOIN));
    seen.act("back", () -> connection.rollback(savepoint));
    seen.see("revived", () -> statement.executeQuery(JOIN));
    connection.commit();
    seen.session(connection);
    connection.commit();
    connection.setReadOnly(true);
    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    seen.see("read only", () -> prepare(connection).executeQuery());
    seen.see("refused", () -> statement.execute(WRITE));
    connection.rollback();
    connection.setReadOnly(false);
    PreparedStatement early = prepare(connection);
    seen.see(
        "isolation", () -> statement.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"));
    seen.see("after it", early::executeQuery);
  }

  /**
   * A join that raises only when it is pinned. Each has a new shape, as a failed one is retired.
   */
  static String failingWhenPinned(String condition) {
    return Shop.join(" JOIN region r" + SHAPES.incrementAndGet() + " ON true", condition)
        .replace(" ON true", " ON r" + SHAPES.get() + ".id = r.id")
        .replace(" ORDER BY", " AND 1 / (public.collapse_limit() - 1) >= 0 ORDER BY");
  }

  static void fallback(Connection connection, Transcript seen) throws SQLException {
    Statement statement = connection.createStatement();
    statement.setFetchSize(0);
    for (boolean autoCommit : List.of(true, false)) {
      connection.setAutoCommit(autoCommit);
      statement.execute(WRITE);
      seen.see("plain", () -> statement.executeQuery(failingWhenPinned("r.id = 3")));
      seen.state(statement);
      PreparedStatement join = connection.prepareStatement(failingWhenPinned("r.id = length(?)"));
      join.setFetchSize(0);
      join.setBinaryStream(1, new ByteArrayInputStream(new byte[4]), 4);
      seen.see("prepared", join::executeQuery);
      seen.session(connection);
    }
    connection.commit();
  }

  static void writes(Connection connection, Transcript seen) throws SQLException {
    String insert =
        "INSERT INTO note (body) SELECT c.name FROM purchase p JOIN customer c ON c.id = p.customer_id JOIN region r ON r.id = c.region_id WHERE r.id = ";
    Statement statement = connection.createStatement();
    PreparedStatement prepared = connection.prepareStatement(insert + "?");
    prepared.setInt(1, 4);
    List<Transcript.Observation> calls =
        List.of(
            () -> statement.executeUpdate(insert + 3),
            () -> statement.executeLargeUpdate(insert + 0),
            () -> statement.execute(insert + 3),
            () -> statement.executeQuery(insert + 3),
            () -> statement.executeUpdate(insert + 3, new String[] {"body"}),
            () -> statement.executeUpdate("CREATE TEMP TABLE made AS " + JOIN),
            () -> statement.executeUpdate("DROP TABLE made"),
            prepared::executeUpdate,
            prepared::execute,
            prepared::executeQuery);
    for (boolean autoCommit : List.of(true, false)) {
      connection.setAutoCommit(autoCommit);
      for (Transcript.Observation call : calls) {
        seen.see("result", call);
        for (Statement each : List.of(statement, prepared)) {
          seen.state(each);
          seen.see("keys", each::getGeneratedKeys);
          seen.see("more", each::getMoreResults);
          seen.state(each);
        }
      }
    }
    connection.commit();
  }

  /** A form that can raise is read in one batch, which must not make its rows scrollable. */
  static void rowsReadAtOnce(Connection connection, Transcript seen) throws SQLException {
    connection.setAutoCommit(false);
    Statement statement = connection.createStatement();
    statement.setFetchSize(20);
    ResultSet rows = statement.executeQuery(Shop.join("r.id = 3 AND 100 / c.id >= 0"));
    seen.see("type", rows::getType);
    seen.see("fetch size", rows::getFetchSize);
    seen.see("before first", rows::isBeforeFirst);
    seen.see("next", rows::next);
    seen.see("previous", rows::previous);
    seen.see("first", rows::first);
    seen.see("last", rows::last);
    seen.see("absolute", () -> rows.absolute(2));
    seen.see("relative", () -> rows.relative(2));
    seen.act("rewind", rows::beforeFirst);
    seen.act("skip", rows::afterLast);
    seen.act("reverse", () -> rows.setFetchDirection(ResultSet.FETCH_REVERSE));
    seen.see("rest", () -> rows);
    rows.close();
    seen.see("closed", rows::first);
  }

  static void copyAndListen(Connection connection, Transcript seen) throws Exception {
    PGConnection vendor = connection.unwrap(PGConnection.class);
    Statement statement = connection.createStatement();
    statement.execute("LISTEN news");
    seen.see(
        "copy in",
        () ->
            vendor.getCopyAPI().copyIn("COPY note (body) FROM STDIN", new StringReader("a\nb\n")));
    statement.execute("NOTIFY news, 'hello'");
    seen.see("join", () -> statement.executeQuery(JOIN));
    seen.see("heard", () -> ((PGConnection) connection).getNotifications()[0].getParameter());
    StringWriter out = new StringWriter();
    seen.see(
        "copy out",
        () -> vendor.getCopyAPI().copyOut("COPY (" + JOIN + ") TO STDOUT", out) + " " + out);
  }

  static PreparedStatement prepare(Connection connection) throws SQLException {
    PreparedStatement join = connection.prepareStatement(PREPARED);
    join.setInt(1, 3);
    join.setBigDecimal(2, BigDecimal.ONE);
    return join;
  }
}
