package io.dpsub.cli.advise.statement;

import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Messages;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.workload.CountedStatement;
import io.dpsub.cli.workload.ReadOnlyGuard;
import io.dpsub.sql.text.Names;
import io.dpsub.stats.RelationName;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.plans.StatementNames;
import io.dpsub.workbench.trial.RealTables;
import io.dpsub.workbench.trial.TimedVariant;
import io.dpsub.workbench.trial.TrialSession;
import io.dpsub.workbench.trial.Variant;
import io.dpsub.workbench.workload.RowSearch;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Admits a workload's statements, and times each on the real tables. */
public final class Intake {
  private static final int MOST_COUNTED = 50;
  private static final int RUNS_OF_A_STATEMENT = 3;
  private static final double LONGEST_RUN_MS = 30_000;

  /** Most statements need far less than an even share of the time, so each may take several. */
  private static final double SHARES = 8;

  /** The server looks through each table that refers to a deleted row, and runs no policy there. */
  private static final String REFERRING =
      """
      SELECT conrelid::regclass::text AS name, (
        SELECT string_agg(format('x.%I = (SELECT p.%I FROM %s p LIMIT 1)', c.attname, p.attname,
          confrelid::regclass), ' AND ')
        FROM unnest(conkey, confkey) k (own, other)
        JOIN pg_attribute c ON (c.attrelid, c.attnum) = (conrelid, own)
        JOIN pg_attribute p ON (p.attrelid, p.attnum) = (confrelid, other)) AS condition
      FROM pg_constraint
      WHERE contype = 'f' AND conparentid = 0 AND confrelid = ?::regclass
        AND NOT row_security_active(conrelid) ORDER BY oid""";

  private record Referring(String name, String condition) {}

  private final TrialSession session;
  private final RealTables tables;
  private final List<TimedStatement> timed = new ArrayList<>();
  private final List<Recommendation> failures = new ArrayList<>();

  /** A statement, and its search as it may be run: null if there was no time to check that. */
  public record Admitted(
      WorkloadQuery given, RowSearch search, @Nullable WorkloadQuery query, boolean needsValues) {}

  public Intake(TrialSession session, RealTables tables) {
    this.session = session;
    this.tables = tables;
  }

  /** The costliest statements that the server has counted. */
  private static List<WorkloadQuery> counted(Server server) throws SQLException {
    List<WorkloadQuery> workload = new ArrayList<>();
    for (CountedStatement entry :
        CountedStatement.costliest(server, "without query files, advise")) {
      boolean searches =
          entry.sql().matches("(?is).*\\b(from|update)\\b.*")
              && !entry
                  .sql()
                  .matches(
                      "(?is)\\s*(do|explain|create|copy|prepare)\\b.*|.*\\b(pg_|dpsub[_:]|information_schema).*");
      if (searches && workload.size() < MOST_COUNTED) {
        String name = "top-" + (workload.size() + 1);
        workload.add(
            WorkloadQuery.withPlaceholders(entry.sql())
                .recorded(name, name, (double) entry.calls()));
      }
    }
    if (workload.isEmpty()) {
      throw new CommandException(
          ExitCode.FAILED,
          "pg_stat_statements has no statement of this database that this role may see");
    }
    return workload;
  }

  /**
   * Leaves out, with a note, whatever has no search that is harmless to run.
   *
   * @param queries none for those that the server has counted
   */
  public static List<Admitted> admit(
      List<WorkloadQuery> queries, Server server, Output output, Allowance allowance)
      throws SQLException {
    List<WorkloadQuery> workload =
        fewRunsOfEach(StatementNames.described(queries.isEmpty() ? counted(server) : queries));
    List<RowSearch> searches =
        workload.stream()
            .map(query -> RowSearch.of(query.recorded(query.name(), query.origin(), query.calls())))
            .toList();
    Map<String, WorkloadQuery> harmless = new HashMap<>();
    Set<String> unchecked = new HashSet<>();
    ReadOnlyGuard.admit(
            searches.stream().map(RowSearch::query).toList(),
            server,
            output,
            allowance,
            query -> unchecked.add(query.name()))
        .forEach(query -> harmless.put(query.name(), query));
    List<Admitted> admitted = new ArrayList<>();
    for (int i = 0; i < workload.size(); i++) {
      WorkloadQuery query = harmless.get(workload.get(i).name());
      if (query != null || unchecked.contains(workload.get(i).name())) {
        admitted.add(new Admitted(workload.get(i), searches.get(i), query, queries.isEmpty()));
      }
    }
    return admitted;
  }

  /** A few runs stand for all the calls of a captured statement. The most frequent comes first. */
  private static List<WorkloadQuery> fewRunsOfEach(List<WorkloadQuery> workload) {
    Map<Object, List<WorkloadQuery>> alike = new LinkedHashMap<>();
    for (WorkloadQuery query : workload) {
      Object key =
          query.captured() ? Arrays.asList(query.shape(), query.searchPath()) : query.name();
      alike.computeIfAbsent(key, first -> new ArrayList<>()).add(query);
    }
    List<WorkloadQuery> few = new ArrayList<>();
    for (List<WorkloadQuery> runs : alike.values()) {
      double calls =
          runs.stream().mapToDouble(WorkloadQuery::calls).sum()
              / Math.min(runs.size(), RUNS_OF_A_STATEMENT);
      runs.stream()
          .limit(RUNS_OF_A_STATEMENT)
          .forEach(run -> few.add(run.recorded(run.name(), run.origin(), calls)));
    }
    few.sort(Comparator.comparingDouble(query -> -query.calls()));
    return few;
  }

  /** Times the statements that the allowance has room for, and says of the others why not. */
  public void time(List<Admitted> workload, Allowance allowance, Consumer<String> working) {
    for (int i = 0; i < workload.size(); i++) {
      Admitted next = workload.get(i);
      working.accept(next.given().name());
      double capMs =
          Math.min(
              LONGEST_RUN_MS,
              allowance.share(SHARES / (workload.size() - i + SHARES)).left() / 1e6);
      try {
        WorkloadQuery checked = next.query();
        if (checked == null || capMs <= 0) {
          throw new SQLException("the budget ran out");
        }
        WorkloadQuery query =
            next.needsValues() ? new DrawnValues(session, tables).draw(checked) : checked;
        TimedStatement statement = time(next.given(), next.search(), query, capMs);
        if (next.search().kind() == RowSearch.Kind.DELETES) {
          timeForeignKeys(statement, capMs);
        }
      } catch (SQLException e) {
        failures.add(
            Recommendation.failed(next.given().name(), next.given().sql(), Messages.of(e)));
      }
    }
  }

  private TimedStatement time(
      WorkloadQuery given, RowSearch search, WorkloadQuery query, double capMs)
      throws SQLException {
    TimedStatement statement =
        new TimedStatement(
            given,
            search,
            TimedVariant.measure(new Variant(query, search.settings()), session, tables, capMs));
    timed.add(statement);
    return statement;
  }

  private void timeForeignKeys(TimedStatement delete, double capMs) throws SQLException {
    String target = delete.search().target();
    Optional<RelationName> table =
        delete.original().scans().stream()
            .map(scan -> scan.table().name())
            .filter(
                name ->
                    name.name().equals(Names.parse(target.substring(target.lastIndexOf('.') + 1))))
            .findFirst();
    // A captured DELETE has removed its rows by now.
    double calls = delete.calls() * Math.max(1, delete.original().plan().root().rows());
    for (Referring child :
        table.isEmpty()
            ? List.<Referring>of()
            : session.query(Referring.class, REFERRING, Names.quote(table.get()))) {
      String name = delete.given().name() + ", foreign key of " + child.name();
      String sql =
          "SELECT 1 FROM " + child.name() + " x WHERE " + child.condition() + " FOR KEY SHARE";
      WorkloadQuery check = WorkloadQuery.of(name, sql).recorded(name, name, calls);
      RowSearch search = RowSearch.of(check);
      try {
        time(check, search, search.query(), capMs);
      } catch (SQLException e) {
        failures.add(Recommendation.failed(name, sql, Messages.of(e)));
      }
    }
  }

  public List<TimedStatement> timed() {
    return timed;
  }

  public List<Recommendation> failures() {
    return failures;
  }
}
