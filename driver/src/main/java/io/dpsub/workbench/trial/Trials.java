package io.dpsub.workbench.trial;

import io.dpsub.workbench.Allowance;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a remedy has to work with.
 *
 * @param working hears what is being tried, for the progress bar
 */
public record Trials(
    TrialSession session, RealTables tables, TemporaryCopies copies, Consumer<String> working) {
  /** Whether more may be started. */
  public boolean allow(Allowance allowance) {
    return session.goesOn() && allowance.lasts();
  }

  /** Not through a function with qualified names, say, or from a table that this one inherits. */
  public boolean reachesCopy(TimedVariant reader, RealTable table) throws SQLException {
    try {
      return copies.reaches(
          table, session.plan(copies.redirect(reader.variant()), List.of()), reader);
    } catch (SQLException e) {
      session.requireTime();
      return false;
    }
  }
}
