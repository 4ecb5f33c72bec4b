package io.dpsub.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.evaluate.Standing;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.ServerSession;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Step;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.DatabaseIdentity;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Under UNION a column has neither a base table nor a precision. The caller must see both. */
class RuleMetadataTest {
  private static final String SQL =
      "SELECT p.amount, c.name FROM purchase p JOIN customer c ON c.id = p.customer_id"
          + " WHERE p.id = ? OR c.id = ? ORDER BY 1";

  private static void pinSplitOr(TestDatabase database) throws Exception {
    Recipe splitOr = Recipe.NATIVE.withSteps(List.of(new Step("split-or", 0)));
    Standing standing = new Standing(splitOr, 1_000_000, 10_000_000_000L, true, true);
    StoredVerdict verdict =
        StoredVerdict.of(
            new Use(0, true, false), VerdictOrigin.PINNED, standing, 0, 1, "", List.of());
    Fingerprint fingerprint = Fingerprint.of(StatementText.of(SQL, true, true));
    try (Connection connection = database.connect()) {
      StatementId id =
          new StatementId(fingerprint.digest(), ServerSession.read(connection).context());
      FolderStore.of(database.stateDir(), DatabaseIdentity.of(database.url(), new Properties()))
          .update(
              id, none -> StoredStatement.empty(id, fingerprint.shape()).with(List.of(verdict)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"prepareThreshold=5", "preferQueryMode=simple", "autosave=always"})
  void rowsOfARuleHaveTheOriginalsMetadata(String settings) throws Exception {
    try (TestDatabase database = Shop.create(TestServer.shared())) {
      pinSplitOr(database);
      Differential.Activity activity =
          new Differential(database)
              .assertSame(
                  "auto",
                  settings,
                  (connection, seen) -> {
                    PreparedStatement query = connection.prepareStatement(SQL);
                    for (boolean autoCommit : List.of(true, false)) {
                      connection.setAutoCommit(autoCommit);
                      query.setInt(1, 7);
                      query.setInt(2, 9);
                      ResultSet rows = query.executeQuery();
                      query.clearParameters();
                      Queries.execute(connection, "INSERT INTO note (body) VALUES ('between')");
                      seen.see("table", () -> rows.getMetaData().getTableName(1));
                      seen.see("of the statement", query::getMetaData);
                      seen.see("rows", () -> rows);
                    }
                    connection.commit();
                  });
      assertThat(activity.rewrites()).isEqualTo(2);
    }
  }
}
