package io.dpsub.it.projections;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;

import io.dpsub.it.server.DatabaseAccess;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestRole;
import io.dpsub.it.server.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** One database for a class. Each test gets an empty schema, and an owner who is no superuser. */
abstract class WithSales {
  static TestDatabase database;
  static TestRole owner;

  /** The owner's, through plain pgjdbc. */
  Connection connection;

  @BeforeAll
  static void createDatabase() throws SQLException {
    database = TestServer.shared().createDatabase();
    owner = database.createRole();
    database.execute("GRANT CREATE ON DATABASE " + database.name() + " TO " + owner.name());
  }

  @AfterAll
  static void dropDatabase() {
    database.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    database.execute(
        "DROP SCHEMA IF EXISTS dpsub, public, other CASCADE; CREATE SCHEMA public AUTHORIZATION "
            + owner.name()
            + "; GRANT USAGE ON SCHEMA public TO PUBLIC");
    connection = owner.connect();
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  void plain() throws SQLException {
    project("CREATE TABLE sale " + Sales.COLUMNS + ";");
  }

  void partitioned() throws SQLException {
    project(Sales.PARTITIONED);
  }

  private void project(String table) throws SQLException {
    run(table + "INSERT INTO sale " + Sales.rows(1, 250));
    Sales.create(owner, "sales", Sales.QUERY);
  }

  void run(String sql) throws SQLException {
    execute(connection, sql);
  }

  String value(String sql) throws SQLException {
    return column(connection, sql).get(0);
  }

  void assertExact() throws SQLException {
    Sales.assertExact(connection);
  }

  void assertExactOnceMaintained() throws SQLException {
    Sales.maintain(connection);
    assertExact();
  }

  static Connection snapshot(DatabaseAccess as) throws SQLException {
    Connection old = as.connect();
    old.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    old.setAutoCommit(false);
    execute(old, "SELECT 1");
    return old;
  }
}
