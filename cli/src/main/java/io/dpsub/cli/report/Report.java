package io.dpsub.cli.report;

import io.dpsub.cli.console.ExitCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One A/B run. This is also the shape of its JSON.
 *
 * @param stopped why the run ended before its last query, or null if it did not
 */
public record Report(
    Setup setup, @Nullable String stopped, Summary summary, List<QueryResult> queries) {

  /** How the run was made; {@code queries} is the size of the whole workload. */
  public record Setup(
      String startedAt,
      String database,
      String serverVersion,
      String mode,
      boolean prepared,
      int learningRuns,
      long capMs,
      int queries) {}

  public static Report of(Setup setup, @Nullable String stopped, List<QueryResult> queries) {
    return new Report(setup, stopped, Summary.of(queries), queries);
  }

  public Report masked() {
    return new Report(setup, stopped, summary, queries.stream().map(QueryResult::masked).toList());
  }

  public int exitCode(boolean failIfSlower) {
    if (summary.different() > 0) {
      return ExitCode.DIFFERENT_ANSWER;
    }
    if (summary.failed() > 0 || stopped != null) {
      return ExitCode.FAILED;
    }
    return failIfSlower && summary.slower() > 0 ? ExitCode.SLOWER : ExitCode.OK;
  }
}
