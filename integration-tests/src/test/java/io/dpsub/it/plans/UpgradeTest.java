package io.dpsub.it.plans;

import static io.dpsub.it.plans.Format1Files.JOINS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.LastRun;
import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.it.jdbc.Queries;
import io.dpsub.it.server.Learning;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.stats.DatabaseIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Today's driver on a state directory that earlier versions wrote. */
class UpgradeTest {
  private static final String FILTERED = JOINS + " WHERE p.score < 100";

  private TestDatabase database;
  private FolderStore store;

  @BeforeEach
  void create() throws IOException, SQLException {
    database = TestServer.shared().createDatabase();
    database.execute(Files.readString(Format1Files.resource("schema.sql")));
    database.execute("ALTER DATABASE " + database.name() + " SET join_collapse_limit = 1");
    store =
        FolderStore.of(database.stateDir(), DatabaseIdentity.of(database.url(), new Properties()));
    Format1Files.install(store);
    Format2Files.install(store);
    // The guard, and how long a call may read its text, follow from the stored times.
    lengthen(Format1Files.folder(store), "nativeNanos");
    lengthen(store.root().resolve("plans-2"), "slowestNativeNanos");
  }

  /** Makes a time a thousand times as long, so that no stall of the machine comes near it. */
  private static void lengthen(Path folder, String field) throws IOException {
    for (Path file : Format1Files.files(folder)) {
      Files.writeString(
          file, Files.readString(file).replaceAll('"' + field + "\": [1-9]\\d*", "$0000"));
    }
  }

  @AfterEach
  void drop() {
    database.close();
  }

  @Test
  void winnersAndPinsRunWithTheSettingsThatTheyHad() throws SQLException {
    try (Connection connection = database.connectDpsub("dpsub.learn=false");
        Statement statement = connection.createStatement()) {
      assertThat(served(statement, "SELECT count(*)" + FILTERED)).isEqualTo(order("(0 (1 2))"));
      assertThat(served(statement, "SELECT min(a.id)" + FILTERED))
          .isEqualTo(order("(1 (2 0))").with(Setting.NO_NESTED_LOOPS));
      assertThat(served(statement, "SELECT max(a.id)" + FILTERED)).isEqualTo(Recipe.NATIVE);
      assertThat(served(statement, "SELECT min(b.id)" + FILTERED)).isEqualTo(Recipe.NATIVE);
    }
  }

  @Test
  void aWinnerServesBoundValuesAndStreams() throws SQLException {
    try (Connection connection = database.connectDpsub("dpsub.learn=false", "prepareThreshold=1");
        PreparedStatement statement =
            connection.prepareStatement("SELECT count(*)" + JOINS + " WHERE p.score < ?")) {
      statement.setInt(1, 120);
      readCatalog(connection, "SELECT count(*)" + FILTERED);
      for (int fetchSize : List.of(0, 10)) {
        connection.setAutoCommit(fetchSize == 0);
        statement.setFetchSize(fetchSize);
        assertThat(Queries.column(statement.executeQuery())).containsExactly("119");
        assertThat(statement.unwrap(LastRun.class).recipe()).isEqualTo(order("(0 (1 2))"));
      }
    }
  }

  @Test
  void theWinnerOfAnOptionalFilterIsFoundAlthoughItsClassIsFiner() throws SQLException {
    try (Connection connection = database.connectDpsub("dpsub.learn=false");
        Statement statement = connection.createStatement()) {
      for (String filter : List.of("(p.score < 20 OR 20 = -1)", "(p.score < -1 OR -1 = -1)")) {
        assertThat(served(statement, "SELECT max(b.id)" + JOINS + " WHERE " + filter))
            .isEqualTo(order("(0 (1 2))").with(Setting.NO_NESTED_LOOPS));
      }
    }
  }

  @Test
  void whatWasLearnedUnderSetMaxRowsServesThere() throws SQLException {
    try (Connection connection = database.connectDpsub("dpsub.learn=false");
        Statement statement = connection.createStatement()) {
      statement.execute("SET search_path = public");
      statement.setMaxRows(5);
      assertThat(served(statement, "SELECT p.score" + FILTERED + " ORDER BY p.score"))
          .isEqualTo(order("(0 (1 2))"));
    }
  }

  @Test
  void learningKeepsPinsAndRejections() throws Exception {
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      Path saved =
          store.folder().resolve(Format1Files.read(store, Format1Files.REJECTED).id() + ".json");
      Learning.repeat(
          run -> {
            assertThat(served(statement, "SELECT max(a.id)" + FILTERED)).isEqualTo(Recipe.NATIVE);
            assertThat(
                    served(statement, "SELECT min(b.id)" + FILTERED)
                        .without(Setting.NO_MERGE_JOINS)
                        .effect())
                .isNotEqualTo(order("(1 (0 2))").without(Setting.NO_MERGE_JOINS).effect());
            assertThat(connection.unwrap(Advisor.class).awaitIdle(Duration.ofMinutes(1))).isTrue();
            return run >= 4 && Files.exists(saved);
          });
    }
    StoredStatement rejecting = Format1Files.read(store, Format1Files.REJECTED);
    assertThat(store.folder().resolve(rejecting.id() + ".json")).exists();
    assertThat(rejecting.isRejected(order("(1 (0 2))"))).isTrue();
    assertThat(Format1Files.read(store, Format1Files.PINNED_NATIVE).pinned()).isPresent();
  }

  @Test
  void explainShowsTheWinnerThatRuns() throws SQLException {
    try (Connection connection = database.connectDpsub("dpsub.learn=false")) {
      assertThat(Queries.column(connection, "EXPLAIN DPSUB SELECT min(a.id)" + FILTERED))
          .anyMatch(
              line -> line.matches("runs now: a rewrite as \\(b \\(p a\\)\\) under .*pinned.*"))
          .contains(
              "rules: none",
              "settings: enable_mergejoin=off, enable_nestloop=off, jit=off, join_collapse_limit=1");
    }
  }

  @Test
  void numberedStepsServeAndARejectionOfThemHolds() throws Exception {
    try (Connection connection = database.connectDpsub("dpsub.learn=false");
        Statement statement = connection.createStatement()) {
      assertThat(served(statement, Format2Files.overPairs("count(*)")).rules())
          .contains("inline-cte");
      assertThat(served(statement, Format2Files.overPairs("max(c.x)")).name())
          .isNotEqualTo("445207");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPinIsComparedAgain(boolean otherVariantRejected) throws Exception {
    if (otherVariantRejected) {
      StoredStatement pinned = Format1Files.read(store, Format2Files.PINNED);
      Recipe other = pinned.pinned().orElseThrow().winner().with(Setting.CUSTOM_PLAN);
      store.update(pinned.id(), stored -> stored.reject(other).revised());
    }
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      Learning.repeat(
          run -> {
            assertThat(served(statement, Format2Files.overPairs("min(c.x)")).rules())
                .contains("inline-cte");
            assertThat(connection.unwrap(Advisor.class).awaitIdle(Duration.ofMinutes(1))).isTrue();
            return run >= 3 && pinIsCompared();
          });
    }
    assertThat(pinIsCompared()).isTrue();
  }

  private boolean pinIsCompared() {
    StoredVerdict pin = Format1Files.read(store, Format2Files.PINNED).pinned().orElseThrow();
    return pin.compared() && !pin.isFromEarlierVersion();
  }

  @Test
  void anEarlierVersionsPlanForAWriteWaitsForItsComparison() throws Exception {
    database.execute("CREATE TABLE note (run int)");
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      readCatalog(connection, Format2Files.INSERT);
      List<Boolean> rewritten = new ArrayList<>();
      Learning.repeat(
          run -> {
            assertThat(statement.executeUpdate(Format2Files.INSERT)).isEqualTo(200);
            rewritten.add(!statement.unwrap(LastRun.class).recipe().isNative());
            assertThat(connection.unwrap(Advisor.class).awaitIdle(Duration.ofMinutes(1))).isTrue();
            return rewritten.contains(true);
          });
      assertThat(rewritten).startsWith(false).endsWith(true);
    }
  }

  /** The recipe that answers, which must give pgjdbc's answer. */
  private Recipe served(Statement statement, String sql) throws SQLException {
    readCatalog(statement.getConnection(), sql);
    try (Connection plain = database.connect();
        Statement original = plain.createStatement()) {
      original.setMaxRows(statement.getMaxRows());
      assertThat(Queries.column(statement.executeQuery(sql)))
          .isEqualTo(Queries.column(original.executeQuery(sql)));
    }
    return statement.unwrap(LastRun.class).recipe();
  }

  /** A call waits for the catalog only as long as its winner saves, which is not long here. */
  private static void readCatalog(Connection connection, String sql) throws SQLException {
    Queries.execute(connection, "EXPLAIN DPSUB " + sql);
  }

  private static Recipe order(String text) {
    return Recipe.NATIVE
        .withOrders(Map.of(0, JoinOrder.parse(text)))
        .with(Setting.NO_JIT, Setting.NO_MERGE_JOINS);
  }
}
