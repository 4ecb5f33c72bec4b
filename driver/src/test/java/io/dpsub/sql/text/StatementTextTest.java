package io.dpsub.sql.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.sql.text.StatementText.Directive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementTextTest {
  private static StatementText text(String sql) {
    return StatementText.of(sql, true, true);
  }

  @Test
  void commentsAreNoPartOfTheKeyButAreSentAgain() {
    StatementText traced = text("/* a */ SELECT '/* b */' /* c */ FROM t -- d");
    assertThat(traced)
        .isEqualTo(text("SELECT '/* b */' /* other */ FROM t"))
        .hasSameHashCodeAs(text("SELECT '/* b */' /**/ FROM t"));
    assertThat(traced.withComments("REWRITTEN")).isEqualTo("/* a */ REWRITTEN /* c */ -- d\n");
  }

  @Test
  void directivesAreReadFromCommentsOnly() {
    assertThat(text("SELECT /*DPSUB:Always*/ 1").directive()).isEqualTo(Directive.ALWAYS);
    assertThat(text("-- dpsub:off\r\nSELECT /* dpsub:always */ 1").directive())
        .isEqualTo(Directive.OFF);
    assertThat(text("SELECT '/* dpsub:off */'").directive()).isEqualTo(Directive.NONE);
  }

  @Test
  void explainDpsubIsSetApart() {
    StatementText explain = text("/* a */ explain\n/* b */ DpSub SELECT 1;");
    assertThat(explain.isExplain()).isTrue();
    assertThat(explain.body()).isEqualTo("SELECT 1;");
    assertThat(text("EXPLAIN dpsub_table").isExplain()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a, b, c FROM t WHERE id = ?",
        "INSERT INTO t VALUES (1), (2)",
        "EXPLAIN SELECT 1 FROM a, b, c",
        "/* open",
        ""
      })
  void mostStatementsAreRejectedWithoutParsing(String sql) {
    assertThat(StatementText.quickReject(sql) == null && StatementText.mayJoin(sql)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-- x\n(select 1 from a,b,c)",
        "SELECT*FROM a JOIN b USING(k)WHERE EXISTS(SELECT)",
        "SELECT (SELECT count(*) FROM b WHERE b.k = a.k) FROM a",
        "explain dpsub select 1"
      })
  void aPossibleJoinIsNot(String sql) {
    assertThat(StatementText.quickReject(sql)).isNull();
  }

  @Test
  void fingerprintsMaskValuesAndListLengths() {
    Fingerprint one =
        Fingerprint.of(
            text(
                "SELECT x - 1 FROM t WHERE k IN (1, -2, 3) AND (a, b) IN (('x', 1), ($$y$$, 2)) AND \"N\" > -5;"));
    Fingerprint other =
        Fingerprint.of(
            text("select X-? from T /* c */ where k in (?) and (a,b) in ((?, ?)) and \"N\">?"));
    assertThat(one).isEqualTo(other);
    assertThat(one.shape())
        .isEqualTo("select x - ? from t where k in (?) and (a, b) in ((?)) and \"N\" > ?");
    assertThat(one.digest()).isNotEqualTo(Fingerprint.of(text("SELECT y - 1 FROM t")).digest());
  }
}
