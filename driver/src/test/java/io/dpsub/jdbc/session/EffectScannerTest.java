package io.dpsub.jdbc.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.jdbc.session.SessionChange.Assignment;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffectScannerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      UPDATE t SET role = 1;                                  | ``
      ``                                                      | ``
      /* never closed                                         | ``
      SET TRANSACTION READ ONLY                               | ``
      SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY    | ``
      SELECT ';set role x', $a$;set role y$a$ -- ;set role z  | ``
      SELECT 'set_config(', 'into temp'                       | ``
      /* a /* nested */ comment */ SET ROLE joe               | role=joe
      SELECT 1; /* /* */ ; */ SET /* which? */ role "Joe"     | role=Joe
      SET LOCAL App."Tenant" TO 'it''s'                       | local app.tenant=it's
      SET SESSION statement_timeout=5                         | statement_timeout=5
      set Search_Path to A, "B", 'c d', "$user"               | search_path=a, "B", "c d", "$user"
      SET SCHEMA 'shy'                                        | search_path=shy
      SET TIME ZONE 'Asia/Tokyo'; SET TIME ZONE LOCAL         | timezone=Asia/Tokyo; timezone=DEFAULT
      SET TIME ZONE INTERVAL '2' HOUR                         | timezone=UNKNOWN
      RESET ROLE; SET work_mem TO DEFAULT                     | role=DEFAULT; work_mem=DEFAULT
      SET app.x = E'\\n'                                      | app.x=UNKNOWN
      SET search_path = ?                                     | search_path=UNKNOWN
      SET SESSION AUTHORIZATION joe                           | UNKNOWN
      RESET ALL                                               | RESET_ALL
      DISCARD ALL                                             | RESET_ALL; role=DEFAULT
      SELECT pg_catalog.SET_CONFIG('role', 'a', true) AS r    | local role=a
      SELECT set_config('a.b','1',false), set_config('a.c','2','t') | a.b=1; local a.c=2
      SELECT set_config('a.b', '1', false) WHERE false        | a.b=UNKNOWN
      SELECT x, set_config('a.b', '1', true) FROM t           | local a.b=UNKNOWN
      SELECT set_config('a.b', lower('X'), true)              | a.b=UNKNOWN
      SELECT set_config(name, '1', true) FROM t               | UNNAMED_SETTING
      DO 'BEGIN SET a.b = 1; UPDATE t SET c = 1; END'         | DDL; UNKNOWN; STRONG_LOCK; a.b=UNKNOWN
      create global temporary table t ()                      | UNKNOWN
      SELECT * INTO  LOCAL TEMP t FROM u                      | UNKNOWN
      Rollback to s                                           | TRANSACTION_END
      /* a */ ANALYZE                                         | DDL
      SELECT 1;CREATE TABLE temperature ()                    | UNKNOWN; DDL
      ALTER TABLE t ADD c int; DROP TABLE t                   | DDL; UNKNOWN; STRONG_LOCK
      TRUNCATE t                                              | STRONG_LOCK
      SELECT 'a\\'; SET ROLE x --'                            | role=UNKNOWN
      """)
  void findsWhatATextDoes(String sql, String changes) {
    assertThat(describe(EffectScanner.effectOf(sql))).isEqualTo(changes);
  }

  @Test
  void takesArgumentsFromParameters() {
    SessionEffect effect =
        EffectScanner.effectOf(
            "SELECT set_config('app.user', ?::text, true), set_config(?, CAST(? AS text), ?)");
    assertThat(effect.needsValues()).isTrue();
    assertThat(describe(effect.with(List.of(7, "Role", "joe", false))))
        .isEqualTo("local app.user=7; role=joe");
    assertThat(describe(effect.with(List.of())))
        .isEqualTo("local app.user=UNKNOWN; UNNAMED_SETTING");
  }

  @Test
  void aBatchMaySetAnythingThatItNames() {
    assertThat(describe(SessionEffect.NONE.and(EffectScanner.effectOf("SET ROLE joe"))))
        .isEqualTo("role=UNKNOWN");
  }

  /** Quadratic work would take hours. */
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void longTextsTakeLinearTime() {
    String many = ";set role x".repeat(2_000_000);
    assertThat(EffectScanner.effectOf("SELECT '" + many + "'").isNone()).isTrue();
    assertThat(describe(EffectScanner.effectOf(many))).contains("UNNAMED_SETTING");
  }

  private static String describe(SessionEffect effect) {
    return effect.changes().stream()
        .map(
            change ->
                change instanceof Assignment set
                    ? (set.local() ? "local " : "")
                        + set.name()
                        + "="
                        + (set.value() instanceof SettingValue.Text text
                            ? text.text()
                            : set.value())
                    : change.toString())
        .collect(Collectors.joining("; "));
  }
}
