package io.dpsub.cli.workload;

import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.ReadOnlyWork;
import io.dpsub.workbench.workload.Values;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Keeps a workload from changing anything. A read-only transaction alone would not: it lets a query
 * take advisory locks, end other sessions, or write through dblink.
 */
public final class ReadOnlyGuard {
  private ReadOnlyGuard() {}

  /**
   * Refuses the whole workload, before any of it runs, if it holds anything but queries or calls a
   * volatile function. Such statements of a capture are only left out, with a note. Returns the
   * queries with a type for each value.
   */
  public static List<WorkloadQuery> admit(List<WorkloadQuery> queries, Server server, Output output)
      throws SQLException {
    return admit(queries, server, output, Allowance.of(Duration.ofDays(1)), unchecked -> {});
  }

  /** The same, but once the time is over the remaining queries are handed back unchecked. */
  public static List<WorkloadQuery> admit(
      List<WorkloadQuery> queries,
      Server server,
      Output output,
      Allowance allowance,
      Consumer<WorkloadQuery> unchecked)
      throws SQLException {
    Iterator<WorkloadQuery> rest =
        unopposed(queries.stream(), ReadOnlyWork::notAQuery, output).iterator();
    // This connects first, so that a failed login is reported as one.
    try (Connection connection = describing(server);
        ReadOnlyWork work = new ReadOnlyWork(server.access())) {
      // Describing a query waits for the locks on its tables.
      connection.setNetworkTimeout(
          Runnable::run, (int) (Math.max(0, allowance.left()) / 1_000_000) + 1);
      Stream<WorkloadQuery> typed =
          Stream.generate(() -> rest)
              .takeWhile(each -> each.hasNext() && allowance.lasts())
              .map(each -> Values.typed(each.next(), connection));
      List<WorkloadQuery> kept = unopposed(typed, work::objection, output);
      rest.forEachRemaining(unchecked);
      return kept;
    }
  }

  /** Gives each value a type, and refuses nothing. The queries are described, and not run. */
  public static List<WorkloadQuery> withTypes(List<WorkloadQuery> queries, Server server)
      throws SQLException {
    try (Connection connection = describing(server)) {
      return queries.stream().map(query -> Values.typed(query, connection)).toList();
    }
  }

  /** Under the simple protocol, pgjdbc executes a statement that it is asked to describe. */
  private static Connection describing(Server server) {
    return server.with("preferQueryMode", "extended").connect();
  }

  private static List<WorkloadQuery> unopposed(
      Stream<WorkloadQuery> queries,
      Function<WorkloadQuery, Optional<String>> objection,
      Output output) {
    List<WorkloadQuery> kept = new ArrayList<>();
    Set<String> refused = new LinkedHashSet<>();
    Set<String> leftOut = new LinkedHashSet<>();
    queries.forEachOrdered(
        query -> {
          Optional<String> why = objection.apply(query);
          if (why.isEmpty()) {
            kept.add(query);
          } else if (query.captured()) {
            leftOut.add(query.origin() + ": left out: " + why.get());
          } else {
            refused.add(query.origin() + ": refused: " + why.get());
          }
        });
    if (!refused.isEmpty() || (kept.isEmpty() && !leftOut.isEmpty())) {
      throw new InputRefused(summary(refused.isEmpty() ? leftOut : refused));
    }
    if (!leftOut.isEmpty()) {
      output.note(summary(leftOut));
    }
    return kept;
  }

  private static String summary(Set<String> objections) {
    return objections.iterator().next()
        + (objections.size() > 1 ? " (and " + (objections.size() - 1) + " more)" : "")
        + "; only queries without side effects are run";
  }
}
