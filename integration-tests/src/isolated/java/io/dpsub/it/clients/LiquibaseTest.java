package io.dpsub.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import liquibase.Scope;
import liquibase.change.custom.CustomTaskChange;
import liquibase.command.CommandScope;
import liquibase.database.Database;
import liquibase.database.core.PostgresDatabase;
import liquibase.database.jvm.JdbcConnection;
import liquibase.exception.CustomChangeException;
import liquibase.exception.ValidationErrors;
import liquibase.resource.ResourceAccessor;
import org.junit.jupiter.api.Test;

class LiquibaseTest {
  @Test
  void updatesThroughTheNamedDriverAndThePlainUrl() throws Exception {
    try (Shop shop = new Shop()) {
      CommandScope update =
          new CommandScope("update")
              .addArgumentValue("url", shop.plainUrl())
              .addArgumentValue("driver", Shop.NAMED_DRIVER)
              .addArgumentValue("changelogFile", "clients/changelog.yaml");
      Scope.child(Map.of("liquibase.analytics.enabled", false), () -> update.execute());

      try (Connection connection = shop.database().connect()) {
        assertThat(Shop.column(connection, "SELECT count(*) FROM audit")).containsExactly("200");
      }
      shop.assertRewrittenRuns(2);
    }
  }

  /** The changelog names it. */
  public static final class ReadingChange implements CustomTaskChange {
    @Override
    public void execute(Database database) throws CustomChangeException {
      assertThat(database).isInstanceOf(PostgresDatabase.class);
      try {
        Shop.queryArrayAndJsonb(
            ((JdbcConnection) database.getConnection()).getUnderlyingConnection());
      } catch (SQLException e) {
        throw new CustomChangeException(e);
      }
    }

    @Override
    public String getConfirmationMessage() {
      return "read";
    }

    @Override
    public void setUp() {}

    @Override
    public void setFileOpener(ResourceAccessor unused) {}

    @Override
    public ValidationErrors validate(Database database) {
      return new ValidationErrors();
    }
  }
}
