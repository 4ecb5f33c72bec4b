package io.dpsub.it.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/** A seeded sequence of calls, sensible or not, on a few statements and their results. */
final class RandomCalls {
  private final Random random;
  private final Connection connection;
  private final Transcript seen;
  private final UnaryOperator<String> join;
  private final List<Statement> statements = new ArrayList<>();
  private final List<ResultSet> results = new ArrayList<>();
  private final List<Savepoint> savepoints = new ArrayList<>();

  RandomCalls(long seed, UnaryOperator<String> join, Connection connection, Transcript seen) {
    this.random = new Random(seed);
    this.join = join;
    this.connection = connection;
    this.seen = seen;
  }

  void play(int steps) {
    for (int step = 0; step < steps; step++) {
      int kind = random.nextInt(20);
      if (statements.isEmpty() || kind < 2) {
        seen.act("open", this::open);
      } else if (kind < 9) {
        execute(any(statements));
        seen.awaitPlans(connection);
      } else if (kind < 13) {
        adjust(any(statements));
      } else if (kind < 17 && !results.isEmpty()) {
        read(any(results));
      } else {
        transact();
      }
    }
  }

  /** One of the last three, so that the same objects are used again and again. */
  private <T> T any(List<T> list) {
    return list.get(list.size() - 1 - random.nextInt(Math.min(3, list.size())));
  }

  private String sql(String value) {
    return switch (random.nextInt(14)) {
      case 0 -> "INSERT INTO note (body) VALUES ('written ' || " + value + ")";
      case 1 -> "SELECT body FROM note WHERE id <> -" + value + " ORDER BY 1";
      case 2 -> join.apply("r.id = " + value) + "; SELECT 1";
      case 3 -> join.apply("r.id = " + value + " AND p.amount / (r.id - r.id) > 0");
      case 4 ->
          "/* trace " + random.nextInt(3) + " */ " + join.apply("r.id = " + value) + " -- end";
      case 5 -> join.apply("r.id = " + value) + " LIMIT 4;";
      default -> join.apply("r.id = " + value);
    };
  }

  private void open() throws SQLException {
    int type =
        random.nextInt(4) == 0 ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY;
    int holdability =
        random.nextInt(6) == 0
            ? ResultSet.HOLD_CURSORS_OVER_COMMIT
            : ResultSet.CLOSE_CURSORS_AT_COMMIT;
    statements.add(
        random.nextBoolean()
            ? connection.createStatement(type, ResultSet.CONCUR_READ_ONLY, holdability)
            : connection.prepareStatement(sql("?"), type, ResultSet.CONCUR_READ_ONLY, holdability));
  }

  private void execute(Statement statement) {
    // Otherwise pgjdbc would close the statement, send it all the same, and then throw.
    seen.see(
        "leave results",
        () ->
            statement.isCloseOnCompletion()
                && statement.getMoreResults()
                && statement.getMoreResults());
    int value = 1 + random.nextInt(20);
    int form = random.nextInt(10);
    if (statement instanceof PreparedStatement prepared) {
      if (random.nextInt(8) > 0) {
        seen.act("setInt", () -> prepared.setInt(1, value));
      }
      seen.see(
          "execute prepared " + form,
          () ->
              form == 0
                  ? prepared.executeUpdate()
                  : form < 5 ? prepared.execute() : keep(prepared.executeQuery()));
      seen.see("text", prepared::toString);
    } else {
      String sql = sql(Integer.toString(value));
      seen.see(
          "execute " + form + " " + sql,
          () ->
              form == 0
                  ? statement.executeUpdate(sql)
                  : form < 5 ? statement.execute(sql) : keep(statement.executeQuery(sql)));
    }
    seen.state(statement);
  }

  /** Returns whether the rows are some that were seen before. */
  private Object keep(@Nullable ResultSet rows) {
    return rows == null ? "none" : results.contains(rows) || !results.add(rows);
  }

  private void adjust(Statement statement) {
    int number = random.nextInt(4);
    switch (random.nextInt(14)) {
      case 0, 1 -> seen.act("setFetchSize " + number, () -> statement.setFetchSize(number));
      case 2 -> seen.act("setMaxRows " + number, () -> statement.setMaxRows(number));
      case 3 -> seen.see("getMoreResults", statement::getMoreResults);
      case 4, 5 -> seen.see("getMoreResults " + number, () -> statement.getMoreResults(number));
      case 6 -> seen.act("closeOnCompletion", statement::closeOnCompletion);
      case 7 -> seen.act("close", statement::close);
      case 8 -> seen.act("cancel when idle", statement::cancel);
      case 9 -> seen.see("keys", statement::getGeneratedKeys);
      case 10 ->
          seen.see(
              "metadata",
              () ->
                  Scenes.canDescribe(connection)
                      ? ((PreparedStatement) statement).getMetaData()
                      : null);
      case 11 ->
          seen.act("clearParameters", () -> ((PreparedStatement) statement).clearParameters());
      default -> seen.see("getResultSet", () -> keep(statement.getResultSet()));
    }
    seen.state(statement);
  }

  private void read(ResultSet rows) {
    seen.see("rows closed", rows::isClosed);
    seen.see("their statement", () -> statements.indexOf(rows.getStatement()));
    switch (random.nextInt(6)) {
      case 0 ->
          seen.act(
              "close rows",
              () -> {
                if (!rows.isClosed()) {
                  rows.close();
                }
              });
      case 1 -> seen.see("last", () -> rows.last() ? rows.getRow() : 0);
      case 2 -> seen.see("rest", () -> rows);
      case 3 ->
          seen.see(
              "kind", () -> List.of(rows.getType(), rows.getConcurrency(), rows.getFetchSize()));
      default -> seen.see("next", () -> rows.next() ? rows.getObject(1) : "end");
    }
  }

  private void transact() {
    switch (random.nextInt(10)) {
      case 0, 1 ->
          seen.act("flip autocommit", () -> connection.setAutoCommit(!connection.getAutoCommit()));
      case 2 -> seen.act("commit", connection::commit);
      case 3 -> seen.act("rollback", connection::rollback);
      case 4 -> seen.act("savepoint", () -> savepoints.add(connection.setSavepoint()));
      case 5 -> seen.act("back to savepoint", this::backToSavepoint);
      case 6 -> byHand("BEGIN");
      case 7 -> byHand("SET LOCAL join_collapse_limit = 5");
      default -> byHand(random.nextBoolean() ? "COMMIT" : "ROLLBACK");
    }
    seen.session(connection);
  }

  /** Under autosave, pgjdbc would revive a transaction that this fails from a stale savepoint. */
  private void backToSavepoint() throws SQLException {
    try {
      connection.rollback(any(savepoints));
    } catch (SQLException e) {
      connection.unwrap(BaseConnection.class).execSQLUpdate("ROLLBACK");
      throw e;
    }
  }

  private void byHand(String sql) {
    seen.act(
        sql,
        () -> {
          try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
          }
        });
  }
}
