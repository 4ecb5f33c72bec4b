package io.dpsub.pin;

import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLWarning;

/** Tells the notices of a query from those of its envelope. */
final class QueryWarnings {
  private QueryWarnings() {}

  /** Unchained copies, so that they can join the chain of the caller's statement. */
  static List<SQLWarning> of(@Nullable SQLWarning ofStatement, @Nullable SQLWarning ofClosing) {
    List<SQLWarning> kept = new ArrayList<>(0);
    keep(ofStatement, kept);
    keep(ofClosing, kept);
    return kept;
  }

  private static void keep(@Nullable SQLWarning chain, List<SQLWarning> kept) {
    for (SQLWarning each = chain; each != null; each = each.getNextWarning()) {
      if (each instanceof PSQLWarning notice
          && !String.valueOf(notice.getMessage()).contains(Envelope.MARK)) {
        kept.add(new PSQLWarning(notice.getServerErrorMessage()));
      }
    }
  }
}
