package io.dpsub.advisor.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.evaluate.Standing;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import io.dpsub.stats.SessionContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderStoreTest {
  private static final StatementId ID = new StatementId("ab12", new SessionContext("a, b", "x"));
  private static final Recipe RECIPE =
      new Recipe(
          List.of(new Step("inline-cte", 1)),
          Map.of(0, JoinOrder.parse("((0 2) 1)"), 3, JoinOrder.parse("(1 0)")),
          Set.of(Setting.NO_JIT, Setting.NO_NESTED_LOOPS));
  private static final Recipe OTHER = Recipe.NATIVE.with(Setting.CHEAP_LOOKUPS);
  private static final int WRITES_PER_PROCESS = 15;

  @TempDir Path directory;
  private FolderStore store;
  private Path file;

  /** Adds verdicts one by one, as a process of its own. */
  public static void main(String[] args) throws IOException {
    FolderStore store = new FolderStore(Path.of(args[0]));
    int written = 0;
    while (written < WRITES_PER_PROCESS) {
      try {
        add(store, ID, verdict(Long.parseLong(args[1]) * 100 + written));
        written++;
      } catch (IOException e) {
        // On a slow machine the other process can outlast the wait for the lock.
        if (!String.valueOf(e.getMessage()).startsWith("another process keeps")) {
          throw e;
        }
      }
    }
  }

  @BeforeEach
  void open() {
    store = new FolderStore(directory.resolve("state"));
    file = store.folder().resolve(ID + ".json");
  }

  @Test
  void whatIsWrittenIsReadBackAndIsPrivate() throws IOException {
    StoredStatement written =
        StoredStatement.empty(ID, "select \"größe\"")
            .with(List.of(verdict(-7)))
            .reject(OTHER)
            .withCredits(Map.of(-7L, new StoredCredit(-5, 21, 8)))
            .barring(new Barred(Set.of("not-in"), null))
            .revised();
    store.update(ID, none -> written);

    assertThat(store.read(ID)).contains(written);
    assertThat(store.read(new StatementId("ab12", SessionContext.LOGIN))).isEmpty();
    assertThat(Files.readString(file)).contains("NO_NESTED_LOOPS").doesNotContain("enable_");
    try (Stream<Path> paths = Files.walk(store.root())) {
      for (Path path : paths.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
            .endsWith("------");
      }
    }
  }

  @Test
  void severalProcessesLoseNoWrite() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<Process> others = new ArrayList<>();
    for (String number : List.of("1", "2")) {
      others.add(
          new ProcessBuilder(
                  java,
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  System.getProperty("java.class.path"),
                  FolderStoreTest.class.getName(),
                  store.root().toString(),
                  number)
              .redirectErrorStream(true)
              .start());
    }
    while (others.stream().anyMatch(Process::isAlive)) {
      assertThat(store.unreadable()).isEmpty();
      Thread.sleep(10);
    }
    for (Process other : others) {
      assertThat(other.exitValue()).as("%s", other.inputReader().lines().toList()).isZero();
    }
    assertThat(store.read(ID).orElseThrow().verdicts()).hasSize(2 * WRITES_PER_PROCESS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "(?s).+|''",
        "(?s).+|null",
        "(?s).+|[[[",
        "(?s)\"winner\".+|''",
        "\"format\": 3|\"format\": 1",
        "\"verdicts\"|\"other\"",
        "ab12|../ab12",
        "\"session\":|\"other\":"
      })
  void aDamagedFileCountsAsAbsentAndIsReplaced(String pattern, String damage) throws IOException {
    add(store, ID, verdict(1));
    Files.writeString(file, Files.readString(file).replaceFirst(pattern, damage));

    assertThat(store.read(ID)).isEmpty();
    assertThat(store.unreadable()).containsExactly(file);
    add(store, ID, verdict(2));
    assertThat(store.read(ID).orElseThrow().verdicts()).containsExactly(verdict(2));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "NO_JIT|work_mem=64GB",
        "LEARNED|GUESSED",
        "\"winner\":|\"other\":",
        "\\(0 2\\)|(0 99)",
        "\"place\": \"#1|\"place\": \"; drop",
        "\"compared\": true|\"compared\": null"
      })
  void aDamagedVerdictCostsOnlyItself(String pattern, String damage) throws IOException {
    StoredVerdict pin = verdict(2).wonBy(RECIPE, VerdictOrigin.PINNED);
    add(store, ID, verdict(1));
    add(store, ID, pin);
    Files.writeString(file, Files.readString(file).replaceFirst(pattern, damage));

    assertThat(store.read(ID).orElseThrow().verdicts()).containsExactly(pin);
  }

  @Test
  void aNewerFormatIsNeverTouched() throws IOException {
    String newer = "{\"other\": [\"" + "x".repeat(3 << 20) + "\"], \"format\": 4}";
    Files.createDirectories(store.folder());
    Files.writeString(file, newer);
    Files.setLastModifiedTime(file, FileTime.fromMillis(1000));

    assertThat(store.read(ID)).isEmpty();
    assertThatThrownBy(() -> add(store, ID, verdict(1))).hasMessageContaining("newer version");
    assertThatThrownBy(() -> store.update(ID, stored -> null))
        .hasMessageContaining("newer version");
    fillAndAdd(1);

    assertThat(file).hasContent(newer);
    assertThat(Files.getLastModifiedTime(file).toMillis()).isEqualTo(1000);
  }

  @Test
  void theOldestFilesGoButNotAnOperatorsDecision() throws IOException {
    StatementId old = new StatementId("01d", SessionContext.LOGIN);
    add(store, old, verdict(1));
    add(store, ID, verdict(1).wonBy(RECIPE, VerdictOrigin.PINNED));
    for (StatementId id : List.of(old, ID)) {
      Files.setLastModifiedTime(store.folder().resolve(id + ".json"), FileTime.fromMillis(1000));
    }
    StatementId latest = fillAndAdd(2);

    assertThat(store.list()).extracting(StoredStatement::id).containsExactly(ID, latest);
  }

  @Test
  void aFileThatWouldBeTooLargeToReadKeepsItsWinners() throws IOException {
    Recipe wordy = RECIPE.withSteps(Collections.nCopies(10, new Step("inline-cte", 0)));
    List<TriedRecipe> tried = Collections.nCopies(64, TriedRecipe.overran(wordy, 9));
    List<StoredVerdict> verdicts = new ArrayList<>();
    for (int i = 0; i < 64; i++) {
      verdicts.add(
          StoredVerdict.of(
              new Use(i, false, false),
              VerdictOrigin.LEARNED,
              verdict(0).standing(),
              0,
              1,
              "",
              tried));
    }
    store.update(ID, none -> StoredStatement.empty(ID, "").with(verdicts));

    assertThat(store.read(ID).orElseThrow().verdicts())
        .hasSize(64)
        .allMatch(verdict -> verdict.winner().equals(RECIPE) && verdict.tried().isEmpty());
  }

  @Test
  void aDriverNeverReplacesAPin() throws IOException {
    StoredVerdict pin = verdict(1).wonBy(Recipe.NATIVE, VerdictOrigin.PINNED);
    add(store, ID, pin);
    add(store, ID, verdict(1));

    assertThat(store.read(ID).orElseThrow().verdicts()).containsExactly(pin);
  }

  @Test
  void aRejectionCoversMirroredJoinsButNoOtherSettings() {
    StoredStatement stored = StoredStatement.empty(ID, "").reject(RECIPE);
    Map<Integer, JoinOrder> mirrored =
        Map.of(0, JoinOrder.parse("(1 (2 0))"), 3, JoinOrder.parse("(0 1)"));

    assertThat(stored.isRejected(RECIPE.withOrders(mirrored))).isTrue();
    assertThat(stored.isRejected(RECIPE.with(Setting.NO_MERGE_JOINS))).isFalse();
  }

  @Test
  void aRejectionHoldsWhetherOrNotEachRunIsPlannedAnew() {
    StoredStatement empty = StoredStatement.empty(ID, "");
    Recipe planned = RECIPE.with(Setting.CUSTOM_PLAN);

    assertThat(empty.reject(planned).isRejected(RECIPE)).isTrue();
    assertThat(empty.reject(RECIPE).isRejected(planned)).isTrue();
    assertThat(empty.reject(planned).pin(verdict(1), RECIPE).rejected()).isEmpty();
    assertThat(empty.pin(verdict(1), planned).reject(RECIPE).isRejected(planned)).isFalse();
    assertThat(empty.reject(Recipe.NATIVE.with(Setting.CUSTOM_PLAN)).isRejected(Recipe.NATIVE))
        .isFalse();
  }

  @Test
  void theIndexReportsEachChangeOnce() throws IOException {
    WatchedFolder index = new WatchedFolder(store);
    assertThat(index.refresh()).isEmpty();
    for (int change = 0; change < 3; change++) {
      add(store, ID, verdict(change));
      assertThat(index.refresh()).containsExactly(ID.toString());
      assertThat(index.refresh()).isEmpty();
    }
    store.update(ID, stored -> null);
    assertThat(index.refresh()).containsExactly(ID.toString());
  }

  /** Passes the limit of files by one. */
  private StatementId fillAndAdd(int present) throws IOException {
    for (int i = present; i < FolderStore.MOST_STATEMENTS; i++) {
      Files.createFile(store.folder().resolve(i + ".json"));
    }
    StatementId latest = new StatementId("fe", SessionContext.LOGIN);
    add(store, latest, verdict(1));
    return latest;
  }

  private static void add(FolderStore store, StatementId id, StoredVerdict verdict)
      throws IOException {
    StoredStatement blank = StoredStatement.empty(id, "select ?");
    store.update(id, file -> Objects.requireNonNullElse(file, blank).with(List.of(verdict)));
  }

  private static StoredVerdict verdict(long sizeClass) {
    return StoredVerdict.of(
        new Use(sizeClass, true, true),
        VerdictOrigin.LEARNED,
        new Standing(RECIPE, 5, 50, false, true),
        70,
        3,
        "",
        List.of(TriedRecipe.overran(OTHER, 9)));
  }
}
