package io.dpsub.it.plans;

import static io.dpsub.it.plans.Format1Files.PINNED;
import static io.dpsub.it.plans.Format1Files.REJECTED;
import static io.dpsub.it.plans.Format1Files.TUNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.advisor.store.WatchedFolder;
import io.dpsub.evaluate.Standing;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.stats.store.StateDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Older drivers and commands go on writing format 1 in the same state directory. */
class RollingDeployTest {
  private static final Use PLAIN = new Use(1, false, false);
  private static final Recipe OURS = Recipe.NATIVE.with(Setting.WIDE_JOIN_SEARCH);

  @TempDir Path directory;
  private FolderStore store;

  @BeforeEach
  void install() throws IOException {
    store = new FolderStore(directory);
    Format1Files.install(store);
  }

  @Test
  void everyVerdictPinAndRejectionIsRead() {
    assertThat(store.unreadable()).isEmpty();
    assertThat(store.list().stream().mapToInt(stored -> stored.verdicts().size()).sum())
        .isEqualTo(11);
    StoredVerdict tuned = plain(TUNED);
    assertThat(tuned.winner()).isEqualTo(order("(0 (1 2))").with(Setting.NO_MERGE_JOINS));
    assertThat(tuned.standing())
        .isEqualTo(new Standing(tuned.winner(), 875_794, 22_660_430, true, true));
    assertThat(tuned.tried()).hasSize(3);
    assertThat(plain(PINNED).origin()).isEqualTo(VerdictOrigin.PINNED);
    assertThat(plain(PINNED).winner().settings()).contains(Setting.NO_NESTED_LOOPS);
    assertThat(read(REJECTED).isRejected(order("(1 (0 2))"))).isTrue();
    assertThat(read(REJECTED).isRejected(order("((2 0) 1)").with(Setting.NO_MERGE_JOINS))).isTrue();
  }

  @Test
  void cappedRunsFindTheirOwnVerdictAndStreamedOnesTheUsual() {
    Use serial = new Use(1, false, true);
    assertThat(read(Format1Files.CAPPED).verdict(serial, true).orElseThrow().compared()).isFalse();
    assertThat(read(Format1Files.CAPPED).verdict(PLAIN, false)).isEmpty();
    assertThat(read(TUNED).verdict(serial, false)).contains(plain(TUNED));
    assertThat(read(TUNED).verdict(new Use(2, false, false), false)).isEmpty();
  }

  @Test
  void theOldFilesAreNeverChanged() throws IOException {
    for (Path file : Format1Files.files(Format1Files.folder(store))) {
      Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
    }
    for (StoredStatement stored : store.list()) {
      store.update(stored.id(), file -> file.reject(OURS).revised());
      store.update(stored.id(), file -> null);
    }
    assertThat(store.list()).isEmpty();
    assertThat(Format1Files.files(Format1Files.folder(store)))
        .hasSize(6)
        .allSatisfy(
            file -> {
              assertThat(file)
                  .hasSameBinaryContentAs(Format1Files.resource("format1/" + file.getFileName()));
              assertThat(Files.getLastModifiedTime(file).toMillis()).isEqualTo(1000);
            });
  }

  @Test
  void aStatementInUseOutlastsItsOldFile() throws IOException {
    StoredStatement before = read(PINNED);
    store.update(before.id(), file -> file);
    Files.delete(oldFile(before.id()));
    assertThat(read(PINNED)).isEqualTo(before);
  }

  @Test
  void anOlderDriversMeasurementsNeitherReplaceOursNorCountAsAnEdit() throws IOException {
    learnOurs(TUNED);
    StoredStatement before = read(TUNED);
    editOld(before.id(), "TUNED", "LEARNED");

    assertThat(plain(TUNED).winner()).isEqualTo(OURS);
    assertThat(read(TUNED).verdict(new Use(1, true, false), false).orElseThrow().origin())
        .isEqualTo(VerdictOrigin.LEARNED);
    assertThat(read(TUNED).revision()).isEqualTo(before.revision());
  }

  @Test
  void anOlderCommandsLaterPinArrivesAsAnEdit() throws IOException {
    learnOurs(TUNED);
    StoredStatement before = read(TUNED);
    WatchedFolder index = new WatchedFolder(store);
    index.refresh();
    editOld(before.id(), "TUNED", "PINNED");
    editOld(before.id(), "\"revision\": \\d+", "\"revision\": 77");

    assertThat(index.refresh()).containsExactly(before.id().toString());
    StoredStatement after = read(TUNED);
    assertThat(after.pinned().orElseThrow().winner().orders())
        .isEqualTo(order("(0 (1 2))").orders());
    assertThat(after.revision()).isNotEqualTo(before.revision());
    assertThat(store.update(before.id(), file -> file)).contains(after);
    assertThat(read(TUNED)).isEqualTo(after);
  }

  @Test
  void anOlderCommandsLaterRejectionArrives() throws IOException {
    store.update(read(TUNED).id(), file -> file);
    editOld(
        read(TUNED).id(),
        "\"rejected\": \\[]",
        "\"rejected\": [{\"order\": \"0=(0 (1 2))\", \"nestedLoops\": true}]");
    assertThat(read(TUNED).hasWinner()).isFalse();
  }

  @Test
  void whatWasUndoneHereStaysUndoneWhileOlderDriversWrite() throws IOException {
    StatementId forgotten = read(PINNED).id();
    store.update(forgotten, file -> null);
    store.update(
        read(REJECTED).id(), file -> file.pin(file.verdicts().get(0), file.rejected().get(0)));
    editOld(forgotten, "\"winnerNanos\": \\d+", "\"winnerNanos\": 900000000");
    editOld(read(REJECTED).id(), "\"nativeNanos\": \\d+", "\"nativeNanos\": 5");

    assertThat(store.read(forgotten)).isEmpty();
    assertThat(read(REJECTED).rejected()).isEmpty();
    store.update(forgotten, none -> StoredStatement.empty(forgotten, "").withCredit(1, 1));
    assertThat(read(PINNED).verdicts()).isEmpty();
  }

  private void learnOurs(String tag) throws IOException {
    StoredVerdict verdict =
        StoredVerdict.of(
            PLAIN, VerdictOrigin.LEARNED, new Standing(OURS, 1, 9, true, true), 9, 1, 8, List.of());
    store.update(read(tag).id(), file -> file.with(List.of(verdict)));
  }

  private void editOld(StatementId id, String pattern, String replacement) throws IOException {
    StateDirectory.write(
        oldFile(id), Files.readString(oldFile(id)).replaceAll(pattern, replacement));
  }

  private Path oldFile(StatementId id) {
    return Format1Files.folder(store).resolve(id + ".json");
  }

  private StoredStatement read(String tag) {
    return Format1Files.read(store, tag);
  }

  private StoredVerdict plain(String tag) {
    return read(tag).verdict(PLAIN, false).orElseThrow();
  }

  private static Recipe order(String text) {
    return Recipe.NATIVE.withOrders(Map.of(0, JoinOrder.parse(text))).with(Setting.NO_JIT);
  }
}
