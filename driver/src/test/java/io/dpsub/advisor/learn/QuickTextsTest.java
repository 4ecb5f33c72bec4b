package io.dpsub.advisor.learn;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QuickTextsTest {
  private static final long STALL = 3_000_000;

  private final QuickTexts texts = new QuickTexts();

  @BeforeEach
  void runQuickly() {
    for (int run = 0; run < 200; run++) {
      texts.ranQuickly("SELECT a FROM t WHERE id = " + run, false, 50_000 + run);
    }
  }

  @Test
  void aFewStallsOfAQuickStatementAreExcusedWhateverItsLiterals() {
    assertThat(
            Stream.generate(() -> texts.excuses("SELECT a FROM t WHERE id = 'x'", false, STALL))
                .limit(4))
        .containsExactly(true, true, true, false);
  }

  @Test
  void anotherStatementOrAFarDearerRunIsNot() {
    assertThat(texts.excuses("SELECT a FROM t WHERE other = 1", false, STALL)).isFalse();
    assertThat(texts.excuses("SELECT a FROM t WHERE id = 1", false, 10 * STALL)).isFalse();
  }

  @Test
  void aLongStallIsExcusedButNotTwiceForTheSameValues() {
    String sql = "SELECT a FROM t WHERE id = 1";
    assertThat(texts.isStall(sql, false, 7, 20 * STALL)).isTrue();
    assertThat(texts.isStall(sql, false, 8, 20 * STALL)).isTrue();
    assertThat(texts.isStall(sql, false, 7, 20 * STALL)).isFalse();
    assertThat(texts.isStall("SELECT a FROM t WHERE other = 1", false, 9, 20 * STALL)).isFalse();
  }
}
