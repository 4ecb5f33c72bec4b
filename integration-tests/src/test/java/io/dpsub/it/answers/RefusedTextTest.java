package io.dpsub.it.answers;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.Outcome;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What pgjdbc or the server refuses gets no answer, even if the query alone has a rewrite. */
class RefusedTextTest extends BesidePgjdbc {
  private static final String COUNT = "SELECT count(*)" + JOINS;
  private static final List<String> ENDINGS =
      List.of(
          "\u0001", "\u001c", ";\u0001", "\u0000", "; -- done", "; /* done */", "/* open", ";;x");

  @ParameterizedTest
  @ValueSource(strings = {"always", "auto"})
  void whatFollowsTheQueryCounts(String mode) throws Exception {
    connect(mode);
    learn(COUNT);
    learn(connection -> Outcome.of(connection, COUNT, List.of()));

    assertThat(ENDINGS)
        .allSatisfy(
            ending -> {
              assertThat(agreed(COUNT + ending).failed()).isTrue();
              agreed(connection -> Outcome.of(connection, COUNT + ending, List.of()));
            });
    // The server knows a vertical tab as white space only from version 16.
    agreed(COUNT + "\u000b");
    agreed("\u0001" + COUNT);
  }
}
