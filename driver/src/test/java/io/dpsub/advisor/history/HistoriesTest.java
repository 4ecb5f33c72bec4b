package io.dpsub.advisor.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.Notes;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.WatchedFolder;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two JVMs that share a folder, each with histories of its own. */
class HistoriesTest extends HistoryFixture {
  @TempDir Path folder;

  private Histories start() {
    Histories histories =
        new Histories(new WatchedFolder(new FolderStore(folder)), new HistoryCache(), clock::get);
    histories.refresh();
    history = histories.of(ID, TEXT);
    return histories;
  }

  @Test
  void aDailyJobKeepsItsCredit() {
    Histories first = start();
    run(PLAIN, 1000);
    first.save(true);

    start();
    assertThat(run(PLAIN, 1000))
        .returns(3000 * MS, Assignment::creditNanos)
        .returns(true, Assignment::seenAgain);
  }

  @Test
  void aWinnerReachesAnotherJvmWhichDoesNotOverwriteIt() {
    Histories other = start();
    StatementHistory theirs = history;
    Assignment late = run(PLAIN, 100);
    Histories own = start();
    learnWinner();
    own.save(false);
    assertThat(other.mayHaveWinner(TEXT.original(), false, true)).isFalse();

    history = theirs;
    finds(late, late.standing());
    other.save(true);
    other.refresh();

    assertThat(other.mayHaveWinner(TEXT.original(), false, true)).isTrue();
    assertThat(serving(PLAIN)).isEqualTo(FAST);
  }

  @Test
  void aWinnerThatLostItsPlaceIsGoneForEveryJvm() {
    Histories own = start();
    learnWinner();
    own.save(false);
    StatementHistory ours = history;
    Histories other = start();
    StatementHistory theirs = history;

    history = ours;
    run(5, 130);
    run(PLAIN, 100);
    own.save(false);
    other.refresh();

    history = theirs;
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
    assertThat(other.mayHaveWinner(TEXT.original(), false, true)).isFalse();
  }

  @Test
  void aWinnerThatLostItsPlaceStaysOutThoughItsFileCannotBeWritten() throws Exception {
    Histories own = start();
    learnWinner();
    own.save(false);
    Path lock = new FolderStore(folder).folder().resolve(".lock");
    Files.delete(lock);
    Files.createDirectory(lock);
    run(5, 130);
    run(PLAIN, 100);

    own.save(false);

    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
  }

  @Test
  void whatOneJvmBarsStopsServingInAnother() {
    Histories other = start();
    learnWinner();
    other.save(false);
    StatementHistory theirs = history;
    Histories own = start();
    differs(run(new Use(2, false, false), 100), Recipe.NATIVE.with(Setting.NO_JIT), true);
    own.save(false);
    other.refresh();
    history = theirs;
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
  }

  @Test
  void aCommandsEditBeatsWhatIsYetToBeSaved() throws IOException {
    Histories own = start();
    learnWinner();
    new FolderStore(folder)
        .update(ID, none -> StoredStatement.empty(ID, "").reject(FAST).revised());
    own.save(false);

    history = own.of(ID, TEXT);
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
    assertThat(run(PLAIN, 100).rejected()).containsExactly(FAST);
  }

  @Test
  void aPinCoversEverySizeClassAndEndsMeasuringAndWatching() throws IOException {
    Histories own = start();
    learnWinner();
    own.save(false);
    new FolderStore(folder)
        .update(ID, stored -> stored.pin(stored.verdicts().get(0), FAST).revised());
    own.refresh();

    history = own.of(ID, TEXT);
    assertThat(run(20, 900)).isNull();
    assertThat(serving(PLAIN)).isEqualTo(FAST);
    assertThat(winner(new Use(9, true, true)).guardNanos()).isZero();
  }

  @Test
  void callsAndTheirTimeAddUpOverJvms() {
    for (int jvm = 0; jvm < 2; jvm++) {
      Histories histories = start();
      run(3, 1000);
      histories.save(true);
      histories.save(true);
    }
    assertThat(new FolderStore(folder).read(ID).orElseThrow().notes().usage())
        .isEqualTo(new Notes.Usage(6, 6000 * MS));
  }
}
