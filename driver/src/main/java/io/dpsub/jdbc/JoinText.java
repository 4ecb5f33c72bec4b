package io.dpsub.jdbc;

import io.dpsub.jdbc.session.EffectScanner;
import io.dpsub.jdbc.session.SessionEffect;
import io.dpsub.sql.text.StatementText;

/** A text that may be a join, and what one connection remembers of it. */
record JoinText(StatementText text, SessionEffect effect, Rest rest) {
  static JoinText of(String sql, boolean prepared, boolean standardStrings) {
    return new JoinText(
        StatementText.of(sql, prepared, standardStrings), EffectScanner.effectOf(sql), new Rest());
  }
}
