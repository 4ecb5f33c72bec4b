package io.dpsub.sql.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.sql.text.Token.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LexerTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '¬',
      textBlock =
          """
          a<-1 => a¦<¦-¦1
          a@-1 => a¦@-¦1
          a+--b => a¦+¦--b
          a/*x/*y*/z*/b => a¦/*x/*y*/z*/¦b
          'it''s'x => 'it''s'¦x
          E'it\\'s'x => E'it\\'s'¦x
          'a\\'x => 'a\\'¦x
          U&'a'u&"b" => U&'a'¦u&"b"
          $q$a$$b$q$c$1 => $q$a$$b$q$¦c$1
          "a""b".c => "a""b"¦.¦c
          x=?+? => x¦=¦?¦+¦?
          j??|k => j¦??|¦k
          1.5e-3.x => 1.5e-3¦.¦x
          a[1:2]::int => a¦[¦1¦:¦2¦]¦::¦int
          1_000+0xFF => 1_000¦+¦0xFF
          """)
  void cutsWhereTheServerDoes(String sql, String pieces) {
    assertThat(Lexer.tokens(sql, true)).extracting(Token::text).containsExactly(pieces.split("¦"));
  }

  @Test
  void backslashesEscapeWhenStringsAreNotStandard() {
    assertThat(Lexer.tokens("'a\\'b'c", false))
        .extracting(Token::text)
        .containsExactly("'a\\'b'", "c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'open", "E'open\\'", "\"open", "/* /* */", "$a$ open $b$", "E'\\"})
  void whatNeverEndsIsOneInvalidToken(String sql) {
    assertThat(Lexer.tokens(sql, true)).containsExactly(new Token(Kind.INVALID, sql, 0));
  }

  @Test
  void scriptsSplitOnlyAtTopLevelSemicolons() {
    assertThat(Script.statements("SELECT ';' /* ; */;\r\n;-- one\nSELECT $$;$$, (1;2); -- end"))
        .containsExactly("SELECT ';' /* ; */", "-- one\nSELECT $$;$$, (1;2)");
  }
}
