package io.dpsub.workbench.trial;

import io.dpsub.stats.RelationName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tables that plans have scanned, each read once. */
public final class RealTables {
  private final TrialSession session;
  private final Map<RelationName, Optional<RealTable>> byPart = new HashMap<>();

  public RealTables(TrialSession session) {
    this.session = session;
  }

  public List<TableScan> scans(VerbosePlan plan) throws SQLException {
    List<TableScan> scans = new ArrayList<>();
    for (PlanStep step : plan.steps()) {
      RelationName name = step.relation();
      if (name != null) {
        find(name).ifPresent(table -> scans.add(new TableScan(table, step, plan)));
      }
    }
    return scans;
  }

  private Optional<RealTable> find(RelationName name) throws SQLException {
    Optional<RealTable> known = byPart.getOrDefault(name, Optional.empty());
    if (byPart.containsKey(name)) {
      return known;
    }
    Optional<RealTable> read = RealTable.read(session, name);
    byPart.put(name, read);
    read.ifPresent(table -> table.tree().forEach(part -> byPart.put(part.relation(), read)));
    return read;
  }
}
