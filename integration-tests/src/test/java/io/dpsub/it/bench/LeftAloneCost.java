package io.dpsub.it.bench;

import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.evaluate.Standing;
import io.dpsub.it.jdbc.Shop;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.SessionContext;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Quick statements in the default mode. All but the inserts could be rewritten, were they slow. */
final class LeftAloneCost {
  private static final String LOOKUP = "SELECT id, region_id, name FROM customer WHERE id = ?";
  private static final String INSERT = "INSERT INTO arrival VALUES (?, 'front door')";
  private static final String JOIN = Shop.join("p.id = ?");
  private static final int STORED_WINNERS = 200;
  private static final int ROWS = 100;

  private long serial;

  private LeftAloneCost() {}

  /** Each case has an even share of the time. */
  static void measure(Duration time) throws SQLException, IOException {
    for (boolean winners : List.of(false, true)) {
      try (TestDatabase database = Shop.create(TestServer.shared())) {
        // Unlogged, since waiting for the disk would hide the driver's share.
        database.execute("CREATE UNLOGGED TABLE arrival (customer bigint, door text)");
        if (winners) {
          storeWinnersOfOtherStatements(database);
        }
        System.out.println(
            winners
                ? "With " + STORED_WINNERS + " stored winners of other statements"
                : "With no stored plans");
        try (Connection connection = database.connectDpsub()) {
          new LeftAloneCost().measure(connection, time.dividedBy(2));
        }
      }
    }
  }

  private void measure(Connection connection, Duration time) throws SQLException {
    Map<String, Interleaved.Work> cases = new LinkedHashMap<>();
    cases.put("lookup, prepared", each -> prepared(each, LOOKUP));
    cases.put("lookup, new literals", each -> plain(each, LOOKUP + " AND name <> 'new'"));
    cases.put("insert, prepared", each -> prepared(each, INSERT));
    cases.put("insert, new literals", each -> plain(each, INSERT.replace("front door", "new")));
    cases.put("quick join, prepared", each -> prepared(each, JOIN));
    cases.put(
        "quick join, new literals", each -> plain(each, Shop.join("p.id = ? AND r.name <> 'new'")));
    for (Map.Entry<String, Interleaved.Work> each : cases.entrySet()) {
      Interleaved.print(
          each.getKey(), connection, 20, time.dividedBy(cases.size()), each.getValue());
    }
  }

  private void prepared(Connection connection, String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setInt(1, (int) (++serial % ROWS) + 1);
      drain(statement, statement.execute());
    }
  }

  /** No text is sent twice, so no cache of texts can help. */
  private void plain(Connection connection, String sql) throws SQLException {
    String text =
        sql.replace("?", Long.toString(++serial % ROWS + 1)).replace("'new'", "'" + serial + "'");
    try (Statement statement = connection.createStatement()) {
      drain(statement, statement.execute(text));
    }
  }

  private static void drain(Statement statement, boolean hasRows) throws SQLException {
    if (hasRows) {
      try (ResultSet rows = statement.getResultSet()) {
        while (rows.next()) {
          rows.getString(1);
        }
      }
    }
  }

  /** They begin like the measured statements, which makes them the hardest to tell apart. */
  private static void storeWinnersOfOtherStatements(TestDatabase database) throws IOException {
    FolderStore store =
        FolderStore.of(database.stateDir(), DatabaseIdentity.of(database.url(), new Properties()));
    Standing standing =
        new Standing(
            Recipe.NATIVE.with(Setting.NO_JIT, Setting.CHEAP_LOOKUPS),
            1_000_000,
            50_000_000,
            true,
            true);
    StoredVerdict verdict =
        StoredVerdict.of(
            new Use(0, false, false), VerdictOrigin.TUNED, standing, 0, 1, "", List.of());
    for (int i = 0; i < STORED_WINNERS; i++) {
      String more = " AND flag_" + i;
      String sql = i % 2 == 0 ? LOOKUP + more : Shop.join("p.id = ?" + more);
      Fingerprint fingerprint = Fingerprint.of(StatementText.of(sql, true, true));
      StatementId id =
          new StatementId(fingerprint.digest(), new SessionContext("\"$user\", public", null));
      store.update(
          id, none -> StoredStatement.empty(id, fingerprint.shape()).with(List.of(verdict)));
    }
  }
}
