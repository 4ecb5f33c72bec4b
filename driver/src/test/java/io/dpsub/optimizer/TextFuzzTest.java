package io.dpsub.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Script;
import io.dpsub.sql.text.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Feeds the lexer, the splitter and the parser with text that is mostly not SQL. */
class TextFuzzTest {
  private static final List<String> FRAGMENTS =
      List.of(
          """
          ' '' " \\ E' U& $ $$ $a$ $1 ? ?? -- /* */ ( ) ( ) [ ] { } , , ; . :: : + - * < = 1 1. e é
          😀 SELECT FROM WHERE JOIN LEFT FULL CROSS NATURAL ON USING AND OR NOT IN EXISTS BETWEEN
          CASE WHEN END IS NULL AS LATERAL UNION WITH ORDER BY LIMIT OVER ANY a b c.k k a.* count
          """
              .split("\\s+"));

  private static final List<Token> SOUND =
      Lexer.tokens(
          """
          WITH s AS (SELECT k, count(*) OVER (ORDER BY k) n FROM d) SELECT a.*, CASE WHEN x > ? THEN 1 END
          FROM a JOIN b USING (id) LEFT JOIN (c JOIN s ON c.k = s.k) ON z BETWEEN ? AND y, LATERAL (SELECT x) l
          WHERE (a.k = 1 OR b.k IN (1, ?)) AND NOT EXISTS (SELECT * FROM d WHERE w = a.k::int) ORDER BY 1 LIMIT ?
          """,
          true);

  @Provide
  Arbitrary<String> soup() {
    return Arbitraries.oneOf(
            Arbitraries.of(FRAGMENTS),
            Arbitraries.of(" ", " ", "\n", "\r"),
            Arbitraries.strings().ofLength(1))
        .list()
        .ofMaxSize(40)
        .map(pieces -> String.join("", pieces));
  }

  @Provide
  Arbitrary<String> damaged() {
    return Arbitraries.longs()
        .map(Random::new)
        .map(
            random -> {
              List<String> pieces = new ArrayList<>(SOUND.stream().map(Token::text).toList());
              for (int i = random.nextInt(3); i >= 0; i--) {
                pieces.set(
                    random.nextInt(pieces.size()),
                    random.nextBoolean()
                        ? " "
                        : " " + FRAGMENTS.get(random.nextInt(FRAGMENTS.size())) + " ");
              }
              return String.join("", pieces);
            });
  }

  @Property(seed = "11", tries = 10_000)
  void tokensConcatenateToTheInput(@ForAll("soup") String text, @ForAll boolean standardStrings) {
    StringBuilder joined = new StringBuilder();
    for (Token token : Lexer.tokens(text, standardStrings)) {
      assertThat(token.start()).isEqualTo(joined.length());
      assertThat(token.text()).isNotEmpty();
      joined.append(token.text());
    }
    assertThat(joined).hasToString(text);
  }

  @Property(seed = "12", tries = 5_000)
  void statementsAreOrderedPiecesOfTheScript(@ForAll("soup") String text) {
    int from = 0;
    for (String statement : Script.statements(text)) {
      from = text.indexOf(statement, from);
      assertThat(from).isNotNegative();
      from += statement.length();
    }
  }

  @Property(seed = "13", tries = 5_000)
  void anyConditionGetsAnOutcome(@ForAll("soup") String text) {
    assertKeepsEveryMarker("SELECT 1 FROM a, b, c WHERE " + text);
  }

  @Property(seed = "14", tries = 5_000)
  void aDamagedQueryGetsAnOutcome(@ForAll("damaged") String text) {
    assertKeepsEveryMarker(text);
  }

  private static void assertKeepsEveryMarker(String sql) {
    String outcome = Outcomes.ordered(sql);
    if (!outcome.startsWith("unchanged: ") && !outcome.startsWith("no order: ")) {
      assertThat(markers(outcome)).isEqualTo(markers(sql));
    }
  }

  private static long markers(String sql) {
    return Lexer.tokens(sql, true).stream()
        .filter(token -> token.kind() == Token.Kind.MARKER)
        .count();
  }
}
