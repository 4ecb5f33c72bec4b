package io.dpsub.sql.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShapeFilterTest {
  private static final String KNOWN =
      "SELECT a.x, \"B\".y FROM a JOIN \"B\" ON a.id = \"B\".id WHERE a.k IN (1, 2) AND a.n = 'x'";

  private final ShapeFilter filter =
      ShapeFilter.anyOf(List.of(filterOf(KNOWN), filterOf("SELECT count(*) FROM wide_view")));

  @ParameterizedTest
  @ValueSource(
      strings = {
        KNOWN,
        "/* trace */ select A.X,\"B\".y from a join \"B\" on a.id=\"B\".id\n where a.k in (-7) and a.n = E'from \\' here';",
        "SELECT a.x, \"B\".y FROM a JOIN \"B\" ON a.id = \"B\".id WHERE a.k IN (?, ?, ?) AND a.n = $t$ a b $t$ -- end",
        "SELECT count(*) FROM wide_view"
      })
  void aTextWithAKnownShapePasses(String sql) {
    assertThat(filter.mayMatch(sql, true, true)).isTrue();
    assertThat(filter.mayMatch(sql.replace("?", "1"), false, true)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "SELECT 1",
        "SELECT count(*) FROM wide",
        "SELECT a.x FROM a",
        KNOWN + " ORDER BY 1"
      })
  void anotherDoesNotEvenWhenAskedAgain(String sql) {
    assertThat(filter.mayMatch(sql, false, true)).isFalse();
    assertThat(filter.mayMatch(sql, true, true)).isFalse();
    assertThat(filter.mayMatch(sql, true, true)).isFalse();
  }

  @Test
  void aShapeMayBeCutAnywhere() {
    String shape = Fingerprint.of(StatementText.of(KNOWN, false, true)).shape();
    for (int length = 0; length <= shape.length(); length++) {
      assertThat(ShapeFilter.of(shape.substring(0, length), true).mayMatch(KNOWN, false, true))
          .isTrue();
    }
    assertThat(
            ShapeFilter.of(shape.substring(0, 30), true).mayMatch("SELECT b FROM c", false, true))
        .isFalse();
  }

  @Test
  void onlyExplainAndCommentsAddressTheDriver() {
    assertThat(
            List.of(
                " Explain DPSUB SELECT 1", "SELECT 1 -- DpSub : off", "/*dpsub:always*/ SELECT 1"))
        .allMatch(ShapeFilter::mayAddressDriver);
    assertThat(List.of("SELECT dpsub::int FROM t", "/* trace: 1 */ SELECT 1", "EXPLAIN SELECT 1"))
        .noneMatch(ShapeFilter::mayAddressDriver);
  }

  private static ShapeFilter filterOf(String sql) {
    return ShapeFilter.of(Fingerprint.of(StatementText.of(sql, false, true)).shape(), false);
  }
}
