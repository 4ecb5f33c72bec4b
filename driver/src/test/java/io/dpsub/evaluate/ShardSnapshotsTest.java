package io.dpsub.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.dpsub.evaluate.explain.ShardRead;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job is written as its tables and tasks, or as the number of inputs that it repartitions. */
final class ShardSnapshotsTest {
  private static final Recipe RULE = Recipe.NATIVE.withSteps(List.of(Step.at("rule", 0, "")));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          the same job                        | ab:32       | ab:32        | true
          a join is dropped                   | ab:32       | a:32         | true
          two jobs become one                 | a:32 b:32   | ab:32        | true
          an outer query reads no table       | ab:32       | ab:32 :1     | true
          co-located tables are read apart    | ab:32       | a:32 b:32    | false
          other tables are paired             | ab:32 r:1   | a:32 br:1    | false
          a table is read twice               | a:32 b:32   | a:1 a:1 b:32 | false
          each task reads what one did        | r:1 a:32    | ar:32        | false
          a broadcast for a repartitioning    | 2           | a:32 b:32    | true
          the same, with a table read twice   | 2           | a:32 ab:32   | false
          a repartitioning hides its tables   | a:32 b:32   | 2            | false
          """)
  void aFormSeesNoStateThatTheOriginalCannot(
      String name, String original, String form, boolean allowed) {
    ShardSnapshots snapshots = snapshots(original, "ab", false);
    assertThat(snapshots.allow(RULE, jobs(form))).as(name).isEqualTo(allowed);
  }

  @Test
  void whereARepartitioningHasAReferenceTableAllAreTakenToBeReadTogether() {
    assertThat(snapshots("2", "abr", false).allow(RULE, jobs("ar:32 b:32"))).isFalse();
  }

  @Test
  void settingsChangeNoJob() {
    assertThat(snapshots("2", "ab", false).allow(Recipe.NATIVE.with(Setting.NO_JIT), jobs("2")))
        .isTrue();
  }

  @Test
  void oneTaskCountsOnlyIfOtherValuesGiveOneToo() {
    assertThat(snapshots("ab:1", "ab", true).allow(RULE, jobs("ab:1"))).isTrue();
    assertThat(snapshots("ab:1", "ab", false).allow(RULE, jobs("ab:1"))).isFalse();
    assertThat(snapshots("r:1", "r", false).allow(RULE, jobs("r:1"))).isTrue();
  }

  @Test
  void thatHoldsForAPartitionToo() {
    assertThat(snapshots("p:1", "a", false).allow(RULE, jobs("p:1"))).isFalse();
  }

  /** Table r is a reference table. */
  private static ShardSnapshots snapshots(String original, String tables, boolean namesOneShard) {
    Set<String> all = letters(tables);
    return new ShardSnapshots(
        all, Sets.difference(all, Set.of("r")), namesOneShard, jobs(original));
  }

  private static List<ShardRead> jobs(String text) {
    return Stream.of(text.split(" "))
        .map(job -> job.split(":"))
        .map(
            job ->
                job.length == 1
                    ? new ShardRead(Set.of(), 12, Integer.parseInt(job[0]), true)
                    : new ShardRead(letters(job[0]), Integer.parseInt(job[1]), 0, true))
        .toList();
  }

  private static Set<String> letters(String text) {
    return text.chars().mapToObj(Character::toString).collect(Collectors.toSet());
  }
}
