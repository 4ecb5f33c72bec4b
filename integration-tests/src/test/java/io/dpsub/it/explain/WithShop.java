package io.dpsub.it.explain;

import io.dpsub.it.jdbc.Shop;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Gives the tests of a class one {@link Shop} database. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WithShop {
  TestDatabase database;

  @BeforeAll
  final void createShop() throws SQLException {
    database = Shop.create(TestServer.shared());
  }

  @AfterAll
  final void dropShop() {
    database.close();
  }
}
