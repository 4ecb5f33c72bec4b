package io.dpsub.cli.advise;

import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.cli.advise.statement.Remedy;
import io.dpsub.cli.advise.statement.TimedStatement;
import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.Messages;
import io.dpsub.cli.console.Server;
import io.dpsub.sql.text.Names;
import io.dpsub.stats.RelationName;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.CatalogSession;
import io.dpsub.workbench.trial.PlanStep;
import io.dpsub.workbench.trial.RealTable;
import io.dpsub.workbench.trial.TimedVariant;
import io.dpsub.workbench.trial.Trials;
import io.dpsub.workbench.trial.Variant;
import io.dpsub.workbench.trial.VerbosePlan;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Names the tables whose statistics are missing or stale. A copy has fresh ones, and shows the
 * gain.
 */
record StaleStatistics(Server server) implements Remedy {
  @Override
  public List<Recommendation> tryOn(
      List<TimedStatement> statements, Trials trials, Allowance allowance) {
    Map<RelationName, RealTable> tables = new LinkedHashMap<>();
    statements.forEach(
        statement ->
            statement
                .original()
                .scans()
                .forEach(scan -> tables.put(scan.table().name(), scan.table())));
    Map<RelationName, String> poor;
    try (CatalogSession catalog = server.catalog()) {
      poor = catalog.poorStatistics(List.copyOf(tables.keySet()));
    } catch (SQLException | CommandException e) {
      statements.forEach(
          statement -> statement.remarks().add("Its tables' statistics could not be read."));
      return List.of();
    }
    List<Recommendation> advice = new ArrayList<>();
    for (RealTable table : tables.values()) {
      if (table.bytes() > 0 && poor.containsKey(table.name())) {
        String name = Names.quote(table.name());
        List<Recommendation.Gain> gains = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        try {
          if (!trials.allow(allowance)) {
            throw new SQLException("there was no time");
          }
          measure(
              table,
              statements.stream()
                  .filter(statement -> !statement.original().scansOf(table).isEmpty())
                  .toList(),
              trials,
              gains);
          notes.add(
              gains.isEmpty()
                  ? "Fresh statistics alone made no statement faster."
                  : "Measured on a copy with fresh statistics.");
        } catch (SQLException e) {
          notes.add("The gain was not measured: " + Messages.ofTrial(e) + ".");
        }
        advice.add(
            Recommendation.of(
                Recommendation.Kind.STATISTICS,
                name + " has " + poor.get(table.name()) + " statistics",
                "ANALYZE " + name + ";",
                0,
                gains,
                notes));
      }
    }
    return advice;
  }

  private static void measure(
      RealTable table, List<TimedStatement> readers, Trials trials, List<Recommendation.Gain> gains)
      throws SQLException {
    if (readers.stream().noneMatch(TimedStatement::isSlow)) {
      return;
    }
    trials.working().accept("copying " + table.name());
    if (trials.copies().copy(table, readers.stream().map(TimedStatement::original).toList()) < 1) {
      trials.copies().drop(table.name());
      throw new SQLException("the table is larger than --max-copy allows");
    }
    for (TimedStatement statement : readers) {
      TimedVariant real = statement.original();
      if (statement.isSlow() && trials.reachesCopy(real, table)) {
        Variant onCopy = trials.copies().redirect(real.variant());
        // With the same plan, a gain would be noise, or the copy's lack of dead rows.
        double ms =
            types(trials.session().plan(onCopy, List.of())).equals(types(real.plan()))
                ? real.ms()
                : trials.session().time(onCopy, List.of(), statement.bestMs());
        if (TimedStatement.isClearGain(statement.bestMs(), ms)) {
          gains.add(statement.improveTo(ms));
        }
      }
    }
  }

  private static List<String> types(VerbosePlan plan) {
    return plan.steps().stream().map(PlanStep::type).toList();
  }
}
