package io.dpsub.it.plans;

import static io.dpsub.it.plans.Format1Files.PINNED;
import static io.dpsub.it.plans.Format1Files.REJECTED;
import static io.dpsub.it.plans.Format1Files.TUNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.PlanExport;
import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.SharedTable;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TableStore;
import io.dpsub.advisor.store.Use;
import io.dpsub.evaluate.Standing;
import io.dpsub.it.jdbc.Queries;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import io.dpsub.stats.RelationName;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;

/** What 0.1.0 and 0.2.0 stored opens whole, and stays as it is for those that still run. */
class EarlierVersionsTest {
  private static final Use PLAIN = new Use(1, false, false);
  private static final Recipe OURS = Recipe.NATIVE.with(Setting.WIDE_JOIN_SEARCH);
  private static final String OLD_ROWS =
      "SELECT id || xmin || plans FROM dpsub.plans WHERE format = 2 ORDER BY id";

  @TempDir Path directory;

  @Test
  void everyVerdictPinAndRejectionOfFormat1IsRead() throws IOException {
    FolderStore store = new FolderStore(directory);
    Format1Files.install(store);

    assertThat(store.unreadable()).isEmpty();
    assertThat(store.list().stream().mapToInt(stored -> stored.verdicts().size()).sum())
        .isEqualTo(11);
    StoredVerdict tuned = Format1Files.read(store, TUNED).verdict(PLAIN, false).orElseThrow();
    assertThat(tuned.standing())
        .isEqualTo(
            new Standing(
                order("(0 (1 2))").with(Setting.NO_MERGE_JOINS), 875_794, 22_660_430, true, false));
    assertThat(tuned.tried()).hasSize(3);
    assertThat(Format1Files.read(store, PINNED).pinned().orElseThrow().winner().settings())
        .contains(Setting.NO_NESTED_LOOPS);
    assertThat(
            Format1Files.read(store, REJECTED)
                .isRejected(order("((2 0) 1)").with(Setting.NO_MERGE_JOINS)))
        .isTrue();

    Use serial = new Use(1, false, true);
    StoredStatement capped = Format1Files.read(store, Format1Files.CAPPED);
    assertThat(capped.verdict(serial, true)).isPresent();
    assertThat(capped.verdict(PLAIN, false)).isEmpty();
    assertThat(Format1Files.read(store, TUNED).verdict(serial, false)).contains(tuned);
  }

  @Test
  void filesOfBothAreImportedOnceAndNeverChanged() throws IOException {
    FolderStore store = new FolderStore(directory);
    Format1Files.install(store);
    Format2Files.install(store);
    List<StoredStatement> before = store.list();
    assertThat(before).hasSize(11);
    assertIsFormat2(before);

    for (StoredStatement stored : before) {
      store.update(stored.id(), file -> file);
    }
    assertThat(before)
        .allSatisfy(stored -> assertThat(store.folder().resolve(stored.id() + ".json")).exists());
    assertThat(store.list()).isEqualTo(before);

    editAndForget(store);
    for (Map.Entry<String, String> folder :
        Map.of("plans", "format1", "plans-2", "format2/files").entrySet()) {
      for (Path written : Format1Files.files(Format1Files.resource(folder.getValue()))) {
        assertThat(directory.resolve(folder.getKey()).resolve(written.getFileName()))
            .hasSameBinaryContentAs(written);
      }
    }
  }

  @Test
  void rowsOfFormat2OpenAndStayForTheDriversThatWroteThem() throws Exception {
    SharedTable table = new SharedTable(new RelationName("dpsub", "plans"));
    try (TestDatabase database = TestServer.shared().createDatabase();
        Connection connection = database.connect();
        Reader rows = Files.newBufferedReader(Format1Files.resource("format2/rows.tsv"))) {
      database.execute("CREATE SCHEMA dpsub; " + String.join("; ", table.definition()));
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY dpsub.plans (id, format, decided, plans) FROM STDIN", rows);
      List<String> old = Queries.column(connection, OLD_ROWS);
      TableStore store = new TableStore(table, connection);

      assertThat(store.damage("")).isEmpty();
      assertThat(store.list()).hasSize(5);
      assertIsFormat2(store.list());
      editAndForget(store);
      assertThat(Queries.column(connection, OLD_ROWS)).hasSize(5).isEqualTo(old);
    }
  }

  @Test
  void anExportOfFormat2HoldsWhatItsFilesDo() throws IOException {
    FolderStore store = new FolderStore(directory);
    Format2Files.install(store);

    List<StoredStatement> exported =
        PlanExport.read(Files.readString(Format1Files.resource("format2/export.json")));

    assertThat(exported).isEqualTo(store.list());
    assertThat(PlanExport.read(PlanExport.write(exported))).isEqualTo(exported);
    assertThat(Format2Files.find(exported, Format2Files.WRITE).runs()).isPositive();
  }

  private static void editAndForget(PlanStore store) throws IOException {
    for (StoredStatement stored : store.list()) {
      store.update(stored.id(), file -> file.reject(OURS).revised());
      assertThat(store.read(stored.id()).orElseThrow().isRejected(OURS)).isTrue();
      store.update(stored.id(), file -> null);
    }
    assertThat(store.list()).isEmpty();
  }

  private static void assertIsFormat2(List<StoredStatement> all) {
    StoredVerdict tuned = Format2Files.find(all, Format2Files.TUNED).verdicts().get(0);
    assertThat(tuned.winner().name()).isEqualTo("ec6c88");
    assertThat(tuned.winner().steps())
        .startsWith(new Step("inline-cte", 0), new Step("merge-derived", 0));
    assertThat(tuned.compared()).isFalse();
    assertThat(Format2Files.find(all, Format2Files.PINNED).pinned().orElseThrow().winner().name())
        .isEqualTo("445207");
    assertThat(Format2Files.find(all, Format2Files.REJECTED).rejected())
        .extracting(Recipe::name)
        .containsExactly("445207");
  }

  private static Recipe order(String text) {
    return Recipe.NATIVE.withOrders(Map.of(0, JoinOrder.parse(text))).with(Setting.NO_JIT);
  }
}
