package io.dpsub.jdbc;

import io.dpsub.jdbc.session.EffectScanner;
import io.dpsub.jdbc.session.SessionEffect;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.ShapeFilter;
import io.dpsub.sql.text.StatementText;
import org.jspecify.annotations.Nullable;

/**
 * What a quick look at a text shows.
 *
 * @param rejected why it is certain to be left alone, or null
 * @param addressesDriver whether it may be EXPLAIN DPSUB, or have a comment that is meant for us
 */
record ScannedText(
    String sql, SessionEffect effect, @Nullable Reason rejected, boolean addressesDriver) {
  static ScannedText of(String sql) {
    Reason rejected = StatementText.quickReject(sql);
    boolean addressed = rejected == null && ShapeFilter.mayAddressDriver(sql);
    return new ScannedText(sql, EffectScanner.effectOf(sql), rejected, addressed);
  }

  /** One connection's prepared texts, which are prepared again and again. A race only loses one. */
  static final class Recent {
    private static final int SLOTS = 128;
    private static final int LONGEST = 4096;

    private final @Nullable ScannedText[] texts = new ScannedText[SLOTS];

    ScannedText of(String sql) {
      int slot = sql.hashCode() & (SLOTS - 1);
      ScannedText text = texts[slot];
      if (text == null || !text.sql().equals(sql)) {
        text = ScannedText.of(sql);
        texts[slot] = sql.length() <= LONGEST ? text : null;
      }
      return text;
    }
  }
}
