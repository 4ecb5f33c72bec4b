package io.dpsub.stats.read;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FunctionBodyTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT $1 + 1",
        "SELECT $q$ from t $q$, E'\\' from t' /* /* */ from t */",
        "SELECT extract(year FROM $1), trim(both 'x' from $2)",
        "SELECT $1 IS NOT DISTINCT FROM $2",
        "SELECT 'it''s from a table', \"from\" -- from t",
        "BEGIN /* select from t */ RETURN regexp_replace(s, '\\s+', ''); END"
      })
  void plainlyRunsNoQuery(String body) {
    assertThat(FunctionBody.scan(body).mayRunQuery()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 1 FROM t",
        "SELECT DISTINCT FROM t",
        "SELECT 1from t",
        "SELECT extract(year FROM (SELECT d FROM t))",
        "SELECT 1 +-- '\n 2 FROM t -- '",
        "SELECT 1 /* /* */ ' */ FROM t -- '",
        "SELECT E'\\'' FROM t -- '",
        "SELECT $q$ ' $q$ FROM t -- '",
        "SELECT U&\"\\0066\"(1)",
        "BEGIN EXECUTE q INTO n; RETURN n; END",
        "SELECT 'a\\', ' FROM t --'",
        "TABLE t"
      })
  void mayRunOne(String body) {
    assertThat(FunctionBody.scan(body).mayRunQuery()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT current_setting('app.tenant', true)::int       | false
          RETURN (current_setting('app.tenant'::text))::integer | false
          SELECT current_setting('statement_timeout')           | true
          SELECT pg_catalog.CURRENT_SETTING ($1)                | true
          SELECT "current_setting"(('jit'))                     | true
          SELECT current_setting('dpsub.jit', true)             | true
          """)
  void tellsTheServersSettingsFromAnApplications(String body, boolean ofTheServer) {
    assertThat(FunctionBody.scan(body).readsSettings()).isEqualTo(ofTheServer);
  }

  @Test
  void findsEveryWayOfCalling() {
    assertThat(
            FunctionBody.scan("SELECT S.Plain /**/ (1), \"Odd\"(), r.field, 1<-2, a != b").calls())
        .contains(
            RoutineName.function("plain"),
            RoutineName.function("Odd"),
            RoutineName.function("field"),
            RoutineName.operator("<"),
            RoutineName.operator("-"),
            RoutineName.operator("<>"));
  }

  @Test
  void findsTypesAndTheOperatorsBehindKeywords() {
    assertThat(
            FunctionBody.scan("DECLARE n Positive; BEGIN RETURN s LIKE 'a' OR j ? 'k'; END")
                .calls())
        .contains(
            RoutineName.type("positive"), RoutineName.operator("~~"), RoutineName.operator("?"));
  }

  @Test
  void tellsAHandlerFromARaise() {
    assertThat(FunctionBody.scan("BEGIN RAISE /**/ EXCEPTION 'exception'; END").catchesErrors())
        .isFalse();
    assertThat(FunctionBody.scan("BEGIN NULL; Exception WHEN OTHERS THEN END").catchesErrors())
        .isTrue();
  }

  @Test
  void takesAHugeBody() {
    assertThat(
            FunctionBody.scan("SELECT /*" + "x".repeat(1 << 20) + "*/ " + "(+".repeat(50_000))
                .mayRunQuery())
        .isFalse();
  }
}
