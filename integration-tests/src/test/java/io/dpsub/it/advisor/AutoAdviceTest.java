package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Caller.isWinner;
import static io.dpsub.it.advisor.Pairs.COUNT;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advice;
import io.dpsub.advisor.Advice.LeaveAlone;
import io.dpsub.advisor.Advice.Original;
import io.dpsub.advisor.Advice.Rewrite;
import io.dpsub.advisor.Stage;
import io.dpsub.advisor.learn.PlanKey;
import io.dpsub.advisor.learn.Verdict;
import io.dpsub.advisor.store.StoredPlans;
import io.dpsub.config.Mode;
import io.dpsub.monitor.Monitor;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.SessionContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class AutoAdviceTest extends WithPairs {
  private static final String QUERY = COUNT + 100;

  @Test
  void theCallerNeitherParsesNorSearchesWhileLearning() throws InterruptedException {
    Thread self = Thread.currentThread();
    List<Stage> onCaller = new ArrayList<>();
    Stage.observe(
        stage -> {
          if (Thread.currentThread().equals(self)) {
            onCaller.add(stage);
          }
        });
    try (Caller caller = caller("auto")) {
      assertThat(caller.run(QUERY)).isInstanceOf(Original.class);
      assertThat(isWinner(caller.learn(QUERY))).isTrue();
    }
    assertThat(onCaller).doesNotContain(Stage.ANALYSIS, Stage.SEARCH, Stage.REWRITE);
  }

  @Test
  void aFastStatementIsNotEvenParsed() throws InterruptedException {
    List<Stage> stages = new CopyOnWriteArrayList<>();
    Stage.observe(stages::add);
    try (Caller caller = caller("auto")) {
      for (int i = 0; i < 200; i++) {
        ((Original) caller.advise(COUNT + i)).completed(400_000);
      }
      Caller.catchUp();
    }
    assertThat(stages).doesNotContain(Stage.ANALYSIS);
  }

  @Test
  void literalsParametersAndListLengthsShareAHistoryButSearchPathsDoNot() throws Exception {
    try (Caller caller = caller("auto")) {
      for (int i = 0; i < 30; i++) {
        caller.run(COUNT + (100 + i) + " AND a.shelf IN (1" + ", 2".repeat(i % 3) + ")");
      }
      String query = COUNT + "? AND a.shelf IN (?, ?)";
      assertThat(caller.advise(query, 150, 3, 4)).isInstanceOf(Rewrite.class);
      caller.session = new SessionContext("other, public", null);
      assertThat(caller.advise(query, 150, 3, 4)).isInstanceOf(Original.class);
    }
  }

  @Test
  void aVeryDifferentValueStartsWithTheOriginal() throws InterruptedException {
    try (Caller caller = caller("auto")) {
      assertThat(isWinner(caller.learn(COUNT + "?", 190))).isTrue();
      assertThat(caller.run(COUNT + "?", 2)).isInstanceOf(Original.class);
      assertThat(isWinner(caller.learn(COUNT + "?", 2))).isTrue();
    }
  }

  @Test
  void runsMayGoUnseenOnlyInAutoAndWhileNoValueHasAWinner() throws InterruptedException {
    try (Caller caller = caller("auto")) {
      var cheap = caller.execution(COUNT + "?", 2);
      assertThat(caller.advisor.canSpare(cheap, caller.options)).isTrue();
      assertThat(caller.advisor.canSpare(cheap, caller.options.withMode(Mode.ALWAYS))).isFalse();
      caller.learn(COUNT + "?", 190);
      assertThat(caller.advisor.canSpare(cheap, caller.options)).isFalse();
    }
  }

  @Test
  void aStreamedRunGetsNoTrialButUsesAWinner() throws InterruptedException {
    try (Caller streaming = caller("auto");
        Caller other = caller("auto")) {
      streaming.streamed = true;
      for (int i = 0; i < 3; i++) {
        other.run(QUERY);
      }
      assertThat(streaming.learn(QUERY)).isEqualTo(new LeaveAlone(Reason.NOT_MEASURED_FASTER));
      other.learn(QUERY);
      assertThat(isWinner(streaming.run(QUERY))).isTrue();
    }
  }

  @Test
  void aPreparedStatementIsJudgedOnlyOnceTheServerHasSettledOnItsPlan() throws Exception {
    try (Caller caller = caller("auto")) {
      caller.prepareThreshold = 5;
      // Four runs unprepared, five with custom plans, one to make the generic plan, three timed.
      for (int i = 0; i < 13; i++) {
        assertThat(caller.run(COUNT + "?", 100)).isInstanceOf(Original.class);
      }
      assertThat(((Rewrite) caller.run(COUNT + "?", 100)).prepareAtOnce()).isTrue();
      caller.learn(COUNT + "?", 100);
      assertThat(caller.store.list().get(0).verdicts())
          .singleElement()
          .matches(verdict -> verdict.situation().prepared() && !verdict.winner().isNative());
    }
  }

  @Test
  void aWinnerThatRaisesIsDroppedFromTheStoreToo() throws InterruptedException {
    try (Caller caller = caller("auto")) {
      Rewrite winner = (Rewrite) caller.learn(QUERY);
      ((Original) winner.failed("22012")).completed(1);
      assertThat(caller.run(QUERY)).isInstanceOf(Original.class);
      assertThat(caller.store.list().get(0).verdicts().get(0).winner().isNative()).isTrue();
    }
  }

  @Test
  void aWinnerThatRunsAfterAnUndoneTrialIsCountedAsTheAnswer() throws InterruptedException {
    try (Caller caller = caller("auto")) {
      for (int i = 0; i < 1000; i++) {
        Advice advice = caller.advise(QUERY);
        if (advice instanceof Rewrite trial && trial.deadlineMillis() > 0 && hasWinner(caller)) {
          long before = Monitor.global().getAnsweredByRewrite();
          ((Rewrite) trial.overran(1)).completed(1);
          assertThat(Monitor.global().getAnsweredByRewrite()).isEqualTo(before + 1);
          return;
        }
        ((Advice.Watched) advice).completed(advice instanceof Rewrite ? 2_000_000 : 50_000_000);
        Caller.catchUp();
      }
    }
    throw new AssertionError("no candidate was tried against the winner");
  }

  private static boolean hasWinner(Caller caller) {
    return caller.store.list().stream()
        .flatMap(file -> file.verdicts().stream())
        .anyMatch(verdict -> !verdict.winner().isNative());
  }

  @Test
  void planFilesHoldNoLiteralsOrParameters() throws Exception {
    try (Caller caller = caller("auto")) {
      caller.learn(
          "/* tenant sesame */" + COUNT + "? AND a.label <> 'sesame' AND b.label <> ?",
          100,
          "sesame");
      assertThat(Files.readString(fileOf(caller))).contains("winner").doesNotContain("sesame");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0=((0 1) 1)", "0=(0 1)", "5=((0 2) 1)", "0=((0 2) 1); DROP TABLE item"})
  void aStoredOrderThatDoesNotFitIsNotRun(String order) throws Exception {
    try (Caller caller = caller("auto")) {
      caller.learn(QUERY);
      Path file = fileOf(caller);
      Files.writeString(file, Files.readString(file).replaceFirst("\"0=.*\"", '"' + order + '"'));
      restart();

      assertThat(caller.run(QUERY)).isInstanceOf(Original.class);
      assertThat(isWinner(caller.learn(QUERY))).isTrue();
    }
  }

  @Test
  void anUnwritableStoreOnlyLosesWhatWasLearnedAtTheNextStart() throws Exception {
    Path notAFolder = Files.createFile(Files.createDirectories(database.stateDir()).resolve("f"));
    try (Caller caller = new Caller(database, notAFolder, "auto")) {
      assertThat(isWinner(caller.learn(QUERY))).isTrue();
      restart();
      assertThat(caller.run(QUERY)).isInstanceOf(Original.class);
    }
  }

  @Test
  void anOperatorsEditIsNotOverwrittenByARunningDriver() throws Exception {
    try (Caller caller = caller("auto")) {
      caller.learn(COUNT + "?", 190);
      StoredPlans stored = caller.store.list().get(0);
      StoredPlans pinned = stored.pin(stored.verdicts().get(0), PlanKey.NATIVE).revised();
      caller.store.update(stored.id(), file -> pinned);

      assertThat(caller.learn(COUNT + "?", 2)).isInstanceOf(Original.class);
      assertThat(caller.run(COUNT + "?", 190)).isInstanceOf(Original.class);
      assertThat(caller.store.list().get(0).verdicts())
          .extracting(Verdict::origin)
          .containsOnly(Verdict.Origin.PINNED);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFaultAtAnyStageLeavesTheStatementAloneAndPasses(Stage broken) throws Exception {
    try (Caller auto = caller("auto");
        Caller always = caller("always")) {
      Stage.observe(
          stage -> {
            if (stage == broken) {
              throw new StackOverflowError();
            }
          });
      long before = internalErrors();
      Advice advice = always.run(QUERY);
      if (!EnumSet.of(Stage.CHOICE, Stage.REPORT, Stage.STORE).contains(broken)) {
        assertThat(advice).isEqualTo(new LeaveAlone(Reason.INTERNAL_ERROR));
        assertThat(internalErrors()).isEqualTo(before + 1);
      }
      assertThat(auto.learn(QUERY)).isNotInstanceOf(Rewrite.class);

      Stage.observe(null);
      assertThat(always.run(QUERY)).isInstanceOf(Rewrite.class);
    }
  }

  private static long internalErrors() {
    return Monitor.global().getLeftAloneByReason().getOrDefault("INTERNAL_ERROR", 0L);
  }

  private static Path fileOf(Caller caller) {
    return caller.store.folder().resolve(caller.store.list().get(0).id() + ".json");
  }
}
