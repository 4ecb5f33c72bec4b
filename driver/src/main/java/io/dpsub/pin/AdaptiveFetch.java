package io.dpsub.pin;

import java.util.Arrays;
import org.postgresql.jdbc.PgStatement;

/** A setting that pgjdbc has from version 42.3 on. */
final class AdaptiveFetch {
  private static final boolean EXISTS =
      Arrays.stream(PgStatement.class.getMethods())
          .anyMatch(method -> method.getName().equals("getAdaptiveFetch"));

  private AdaptiveFetch() {}

  static void copy(PgStatement from, PgStatement to) {
    if (EXISTS) {
      to.setAdaptiveFetch(from.getAdaptiveFetch());
    }
  }
}
