package io.dpsub.it.plans;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.SharedTable;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TableStore;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.evaluate.Standing;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestRole;
import io.dpsub.it.server.TestServer;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.SessionContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The table, and the commands on it. */
class TableStoreTest {
  private static final StatementId ID = new StatementId("0123456789abcdef", SessionContext.LOGIN);
  private static final Recipe FAST = Recipe.NATIVE.with(Setting.NO_JIT);
  private static final Recipe OTHER = Recipe.NATIVE.with(Setting.NO_NESTED_LOOPS);

  @TempDir Path directory;
  private TestDatabase database;
  private PlansRun table;

  @BeforeEach
  void create() {
    database = TestServer.shared().createDatabase();
    table = PlansRun.onTable(database);
    assertThat(table.plans("init")).startsWith("Created table dpsub.plans");
  }

  @AfterEach
  void drop() {
    database.close();
  }

  @Test
  void initLeavesWhatExistsAlone() throws Exception {
    store(table.open(), ID, 1, FAST);
    database.execute("CREATE TABLE customer (id int)");

    assertThat(table.plans("init")).contains("exists already");
    assertThat(table.open().list()).hasSize(1);
    assertThat(
            new PlansRun(database, "table:public.customer").run(ExitCode.FAILED, "plans", "init"))
        .contains("not a table of plans");
    assertThat(PlansRun.onFiles(database).run(ExitCode.BAD_INPUT, "plans", "init"))
        .contains("--store");
    assertThat(new PlansRun(database, "table:plans").run(ExitCode.BAD_INPUT, "plans"))
        .contains("files or table:SCHEMA.NAME");
    assertThat(new PlansRun(database, "table:no.plans").run(ExitCode.FAILED, "plans"))
        .contains("does not exist; 'dpsub plans init'");
  }

  @Test
  void aNameMayHoldAnything() throws Exception {
    PlansRun odd = new PlansRun(database, "table:\"My \"\"Schema\".\"a?; {b} %s'\"");
    odd.plans("init");
    store(odd.open(), ID, 1, FAST);

    assertThat(odd.plans("pin", "0123")).contains("pinned");
  }

  @Test
  void aLoginSeesAndWritesOnlyItsOwnRows() throws Exception {
    TestRole first = database.createRole();
    TestRole second = database.createRole();
    assertThat(PlansRun.onTable(first).run(ExitCode.FAILED, "plans")).contains("may not read");
    table.admit(first);
    table.admit(second);
    store(PlansRun.onTable(first).open(), ID, 1, FAST);
    store(PlansRun.onTable(second).open(), ID, 1, OTHER);

    assertThatThrownBy(
            () -> second.execute("UPDATE dpsub.plans SET login = '" + first.name() + "', id = 'x'"))
        .hasMessageContaining("row-level security");
    second.execute("DELETE FROM dpsub.plans");

    assertThat(PlansRun.onTable(first).plans()).contains(FAST.name());
    assertThat(PlansRun.onTable(second).plans()).startsWith("No plans");
    assertThat(table.plans()).as("not even the owner's commands mix logins").startsWith("No plans");
  }

  @Test
  void searchPathsAndRolesHaveRowsOfTheirOwn() throws Exception {
    for (SessionContext session :
        List.of(
            SessionContext.LOGIN, new SessionContext("a", null), new SessionContext("a", "r"))) {
      store(table.open(), new StatementId(ID.digest(), session), 1, FAST);
    }
    assertThat(table.open().list()).hasSize(3);
  }

  @Test
  void rejectsPinsAndForgets() throws Exception {
    store(table.open(), ID, 1, FAST);

    assertThat(table.plans("reject", "0123")).containsPattern(FAST.name() + " +rejected");
    assertThat(table.plans("pin", "0123", FAST.name())).contains("pinned");
    store(table.open(), ID, 1, OTHER);
    assertThat(table.plans("show", "0123")).contains("plan " + FAST.name());
    assertThat(table.plans("forget", "0123")).startsWith("Forgot");
    assertThat(table.plans()).startsWith("No plans are stored in table dpsub.plans");
    assertThat(PlansRun.onFiles(database).plans()).startsWith("No plans");
  }

  @Test
  void concurrentWritersLoseNoVerdict() throws Exception {
    database.execute(
        "ALTER DATABASE " + database.name() + " SET default_transaction_isolation = serializable");
    SharedTable name = new SharedTable(new RelationName("dpsub", "plans"));
    List<Callable<Boolean>> writers = new ArrayList<>();
    for (int writer = 0; writer < 6; writer++) {
      int first = 10 * writer;
      writers.add(
          () -> {
            try (Connection connection = database.connect()) {
              for (int use = first; use < first + 10; use++) {
                store(new TableStore(name, connection), ID, use, FAST);
              }
            }
            return true;
          });
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Boolean> writer : threads.invokeAll(writers)) {
        writer.get();
      }
    } finally {
      threads.shutdown();
    }

    assertThat(table.open().read(ID).orElseThrow().verdicts()).hasSize(60);
  }

  @Test
  void garbageIsReplacedButANewerFormatNever() throws Exception {
    database.execute(
        "INSERT INTO dpsub.plans (id, format, plans) VALUES ('" + ID + "@3', 4, 'later')");
    assertThat(table.plans()).contains("Ignoring the row " + ID);
    assertThatThrownBy(() -> store(table.open(), ID, 1, FAST))
        .hasMessageContaining("newer version");

    database.execute("UPDATE dpsub.plans SET format = 3");
    store(table.open(), ID, 1, FAST);
    assertThat(table.plans()).doesNotContain("Ignoring").contains(FAST.name());
  }

  @Test
  void pastTheLimitTheOldestGoButNoDecision() throws Exception {
    store(table.open(), ID, 1, FAST);
    table.plans("pin", "0123");
    database.execute(
        "INSERT INTO dpsub.plans (id, format, plans) SELECT g || '@3', 3, '' FROM generate_series(1, 2100) g");
    StatementId newest = new StatementId("fedcba9876543210", SessionContext.LOGIN);
    store(table.open(), newest, 1, FAST);

    assertThat(table.open().list()).extracting(StoredStatement::id).containsExactly(ID, newest);
    assertThat(table.open().damage("")).hasSize(PlanStore.MOST_STATEMENTS - 2);
  }

  @Test
  void aCommandSaysThatTheTableIsLockedOrReadOnly() throws Exception {
    store(table.open(), ID, 1, FAST);
    try (Connection locker = database.connect();
        Statement statement = locker.createStatement()) {
      statement.execute("BEGIN; LOCK dpsub.plans");
      assertThat(table.run(ExitCode.FAILED, "plans")).contains("table dpsub.plans is locked");
    }
    database.execute(
        "ALTER DATABASE " + database.name() + " SET default_transaction_read_only = on");

    assertThat(table.plans()).contains(FAST.name());
    assertThat(table.run(ExitCode.FAILED, "plans", "pin", "0123")).contains("read-only");
  }

  @Test
  void anImportBringsDecisionsAndWinnersThatAreNotCompared() throws Exception {
    PlansRun files = PlansRun.onFiles(database);
    StatementId pinned = new StatementId("abcdef0123456789", new SessionContext("säles", null));
    store(files.open(), ID, 1, FAST);
    store(files.open(), ID, 2, FAST);
    store(files.open(), pinned, 1, FAST);
    files.plans("pin", "abcd");
    store(table.open(), ID, 2, OTHER);
    store(table.open(), pinned, 1, OTHER);
    String file = directory.resolve("plans.json").toString();

    assertThat(files.plans("export", file)).startsWith("Exported 2 statements");
    assertThat(table.plans("import", file)).startsWith("Imported 2 statements");

    assertThat(table.open().list().stream().flatMap(stored -> stored.verdicts().stream()))
        .extracting(
            v -> v.use().sizeClass() + " " + v.origin() + " " + v.winner() + " " + v.compared())
        .containsExactlyInAnyOrder(
            "1 TUNED jit=off false", "2 TUNED enable_nestloop=off true", "1 PINNED jit=off false");
    List<StoredStatement> once = table.open().list();
    table.plans("import", file);
    assertThat(table.open().list()).as("again, it disturbs no driver").isEqualTo(once);
  }

  @Test
  void aDamagedExportIsRefusedWhole() throws Exception {
    store(table.open(), ID, 1, FAST);
    String good = table.plans("export");
    Map<String, String> causes =
        Map.of(
            good.substring(0, good.length() / 2),
            "not JSON, at line",
            "",
            "not written by",
            good.replaceFirst("\"format\": 3", "\"format\": 4"),
            "format",
            good.replace(ID.digest(), "../../escaped"),
            "not hexadecimal",
            good.replace("NO_JIT", "NO_SUCH"),
            "damaged verdict",
            good.replace("\"shape\"", "\"form\""),
            "lacks a member");
    Path file = directory.resolve("plans.json");
    PlansRun files = PlansRun.onFiles(database);

    for (Map.Entry<String, String> cause : causes.entrySet()) {
      Files.writeString(file, cause.getKey());
      assertThat(files.run(ExitCode.BAD_INPUT, "plans", "import", file.toString()))
          .contains(cause.getValue());
    }
    assertThat(files.plans()).startsWith("No plans");
    Files.writeString(file, "\uFEFF" + good.replace("\n", "\r\n"));
    assertThat(files.plans("import", file.toString())).startsWith("Imported 1 statement ");
  }

  private static void store(PlanStore store, StatementId id, long sizeClass, Recipe winner)
      throws IOException {
    StoredVerdict verdict =
        StoredVerdict.of(
            new Use(sizeClass, false, false),
            VerdictOrigin.TUNED,
            new Standing(winner, 1_000_000, 9_000_000, true, true),
            0,
            1,
            "",
            List.of());
    StoredStatement blank = StoredStatement.empty(id, "select ? from t");
    store.update(id, old -> Objects.requireNonNullElse(old, blank).with(List.of(verdict)));
  }
}
