package io.dpsub.cli.advise.projection;

import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.cli.advise.statement.Remedy;
import io.dpsub.cli.advise.statement.TimedStatement;
import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.projections.InstallScript;
import io.dpsub.stats.ProjectionDefinition;
import io.dpsub.stats.RelationName;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.projection.ProjectionQuery;
import io.dpsub.workbench.projection.TrialProjection;
import io.dpsub.workbench.projection.WantedGroups;
import io.dpsub.workbench.trial.RealTable;
import io.dpsub.workbench.trial.TemporaryCopies;
import io.dpsub.workbench.trial.TrialSession;
import io.dpsub.workbench.trial.Trials;
import io.dpsub.workbench.trial.Variant;
import io.dpsub.workbench.workload.RowSearch;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Proposes projections for the aggregates that no plan and no index has made quick. */
public final class ProjectionRemedy implements Remedy {
  /** A projection costs each write, so it must be small and gain much. */
  private static final double LARGEST_SHARE = 0.1;

  private static final double LEAST_FACTOR = 2;
  private static final double LEAST_MS = 10;

  /** One serves in place of two if it has at most this many times the rows of the larger. */
  private static final double MERGED_GROWTH = 2;

  private final Server server;
  private final Interruption interruption;
  private final Map<RelationName, RealTable> tables = new HashMap<>();
  private final Map<TrialProjection, Double> bytes = new LinkedHashMap<>();

  private record Count(double groups) {}

  /** Statements, with all the projections that they read. */
  private record Served(Set<TrialProjection> projections, List<Recommendation.Gain> gains) {}

  public ProjectionRemedy(Server server, Interruption interruption) {
    this.server = server;
    this.interruption = interruption;
  }

  @Override
  public boolean suits(TimedStatement statement) {
    return statement.bestMs() >= LEAST_MS && statement.search().kind() == RowSearch.Kind.READS;
  }

  @Override
  public List<Recommendation> tryOn(List<TimedStatement> open, Trials trials, Allowance allowance) {
    open.forEach(
        each ->
            each.original().scans().forEach(scan -> tables.put(scan.table().name(), scan.table())));
    List<TrialProjection> merged = new ArrayList<>();
    List<TimedStatement> hopeful = new ArrayList<>();
    Allowance proposing = allowance.share(0.5);
    for (TimedStatement statement : open) {
      attempt(
          statement,
          trials,
          proposing,
          bench -> {
            if (propose(statement, bench, trials.session(), merged)) {
              hopeful.add(statement);
            }
          });
    }
    List<Served> served = new ArrayList<>();
    for (TimedStatement statement : hopeful) {
      attempt(
          statement, trials, allowance, bench -> measure(statement, bench, trials, merged, served));
    }
    return served.stream().map(this::advice).toList();
  }

  private interface Work {
    void on(Workbench bench) throws SQLException;
  }

  private void attempt(TimedStatement statement, Trials trials, Allowance allowance, Work work) {
    if (trials.allow(allowance) && trials.session().obstacle().isEmpty()) {
      trials.working().accept(statement.given().name());
      try (Workbench bench = server.forQuery(query(statement)).workbench(interruption)) {
        work.on(bench);
      } catch (SQLException | CommandException e) {
        statement.remarks().add("The trial of a projection did not finish.");
      }
    }
  }

  private static WorkloadQuery query(TimedStatement statement) {
    return statement.original().variant().query();
  }

  private boolean propose(
      TimedStatement statement, Workbench bench, TrialSession session, List<TrialProjection> merged)
      throws SQLException {

    boolean proposed = false;
    for (WantedGroups wanted : WantedGroups.of(bench, query(statement))) {
      RealTable table = tables.get(wanted.table());
      ProjectionQuery checked =
          table == null
                  || wanted.keys().stream()
                      .flatMap(key -> table.column(key).stream())
                      .anyMatch(key -> key.distinct() > LARGEST_SHARE * table.rows())
              ? null
              : check(wanted, bench);
      if (checked != null
          && !TrialProjection.plans(
                  statement.original().variant(),
                  bench,
                  List.of(new TrialProjection(wanted, checked, 1)))
              .isEmpty()) {
        proposed |= add(wanted, bench, session, merged);
      }
    }
    return proposed;
  }

  private static @Nullable ProjectionQuery check(WantedGroups wanted, Workbench bench)
      throws SQLException {
    try {
      return ProjectionQuery.of(bench.connection(), wanted.query());
    } catch (InputRefused cannotBeExact) {
      return null;
    }
  }

  private boolean add(
      WantedGroups wanted, Workbench bench, TrialSession session, List<TrialProjection> merged)
      throws SQLException {
    TrialProjection alone = counted(wanted, bench, session, merged);
    for (int i = 0; alone != null && i < merged.size(); i++) {
      TrialProjection other = merged.get(i);
      TrialProjection both =
          other.wanted().table().equals(wanted.table())
              ? counted(other.wanted().with(wanted), bench, session, List.of(other, alone))
              : null;
      if (both != null && both.rows() <= MERGED_GROWTH * Math.max(other.rows(), alone.rows())) {
        merged.set(i, both);
        return true;
      }
    }
    return alone != null && merged.add(alone);
  }

  /**
   * Null if it would be too large. One of those known may have the same keys, and save the count.
   */
  private @Nullable TrialProjection counted(
      WantedGroups wanted, Workbench bench, TrialSession session, List<TrialProjection> known)
      throws SQLException {
    double rows =
        known.stream()
            .filter(each -> each.wanted().fromAndGroupBy().equals(wanted.fromAndGroupBy()))
            .mapToDouble(TrialProjection::rows)
            .findFirst()
            .orElse(-1);
    if (rows < 0) {
      rows =
          session
              .query(
                  Count.class,
                  "SELECT count(*) AS groups FROM (SELECT count(*)"
                      + wanted.fromAndGroupBy()
                      + ") g")
              .get(0)
              .groups();
    }
    ProjectionQuery checked =
        rows > LARGEST_SHARE * Objects.requireNonNull(tables.get(wanted.table())).rows()
            ? null
            : check(wanted, bench);
    return checked == null ? null : new TrialProjection(wanted, checked, rows);
  }

  private void measure(
      TimedStatement statement,
      Workbench bench,
      Trials trials,
      List<TrialProjection> merged,
      List<Served> served)
      throws SQLException {
    Served found = new Served(new LinkedHashSet<>(), new ArrayList<>());
    double ms = Double.POSITIVE_INFINITY;
    for (Variant plan : TrialProjection.plans(statement.original().variant(), bench, merged)) {
      String sql = plan.query().sql();
      for (TrialProjection each : merged) {
        String view = ProjectionDefinition.SCHEMA + "." + each.name();
        if (sql.contains(view)) {
          if (!isSmall(each, trials.session())) {
            return;
          }
          found.projections.add(each);
          sql = sql.replace(view, TemporaryCopies.temporary(each.name()));
        }
      }
      ms =
          Math.min(
              ms,
              trials
                  .session()
                  .time(plan.with(plan.query().withSql(sql)), List.of(), statement.bestMs()));
    }
    if (LEAST_FACTOR * ms <= statement.bestMs()) {
      found.gains.add(statement.improveTo(ms));
      for (Served other : List.copyOf(served)) {
        if (!Collections.disjoint(other.projections, found.projections)) {
          served.remove(other);
          found.projections.addAll(other.projections);
          found.gains.addAll(other.gains);
        }
      }
      served.add(found);
    }
  }

  /** Builds its temporary table, once. */
  private boolean isSmall(TrialProjection projection, TrialSession session) throws SQLException {
    Double size = bytes.get(projection);
    if (size == null) {
      size = projection.build(session);
      bytes.put(projection, size);
    }
    return size
        <= LARGEST_SHARE * Objects.requireNonNull(tables.get(projection.wanted().table())).bytes();
  }

  private Recommendation advice(Served served) {
    Set<TrialProjection> all = served.projections;
    double size = all.stream().mapToDouble(each -> bytes.getOrDefault(each, 0.0)).sum();
    return Recommendation.of(
        Recommendation.Kind.PROJECTION,
        all.stream()
            .map(each -> each.name() + ": " + each.wanted().query())
            .collect(Collectors.joining("; ")),
        all.stream()
            .map(
                each ->
                    "BEGIN;\n"
                        + InstallScript.of(each.name(), each.query())
                        + "COMMIT;\nCALL dpsub.maintain('"
                        + each.name()
                        + "');")
            .collect(Collectors.joining("\n")),
        (long) size,
        served.gains,
        List.of(
            String.format(
                Locale.ROOT,
                "Size: %,.1f MB, %,.0f rows.",
                size / (1 << 20),
                all.stream().mapToDouble(TrialProjection::rows).sum()),
            "It puts a trigger on the table, which slows each write, and it must be merged regularly.",
            "Run the script, or: dpsub projections create NAME QUERY"));
  }
}
