package io.dpsub.cli.report;

import io.dpsub.workbench.KeptSql;
import io.dpsub.workbench.SqlLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that was found about one query.
 *
 * @param error why it failed
 * @param answer "same", "different", "undecided" or "unchecked"
 * @param note what a reader should know besides: how the answers differ, or why it was left alone
 * @param rewrittenRuns how many of dpsub's measured runs the driver counted as rewritten
 * @param plan the rules, join order and settings of the rewrite that ran, or nothing
 * @param repair the same in a word or two
 * @param sqlToKeep that rewrite as a script, or nothing
 */
public record QueryResult(
    String name,
    String sql,
    Verdict verdict,
    @Nullable Failure error,
    String answer,
    String note,
    @Nullable Long rows,
    int rewrittenRuns,
    @Nullable Timing nativeTime,
    @Nullable Timing dpsubTime,
    @Nullable Speedup speedup,
    @Nullable Learning learning,
    String plan,
    String repair,
    String sqlToKeep,
    List<JoinTrees> joins) {

  /** The message may quote a literal or a row's value. */
  public record Failure(String side, String sqlState, String message) {
    @Override
    public String toString() {
      return side + ": " + (message.isEmpty() ? "SQLSTATE " + sqlState : message);
    }
  }

  /** One query block's joins, drawn as text. */
  public record JoinTrees(String written, String chosen) {}

  public static QueryResult failed(String name, String sql, Failure error) {
    return new QueryResult(
        name,
        sql,
        Verdict.FAILED,
        error,
        "unchecked",
        "",
        null,
        0,
        null,
        null,
        null,
        null,
        "",
        "",
        "",
        List.of());
  }

  /** Whether the median run was a rewritten one. */
  public boolean rewritten() {
    return dpsubTime != null && rewrittenRuns > 0 && 2 * rewrittenRuns >= dpsubTime.runs();
  }

  /** A copy that holds no literal and no value from a row. */
  QueryResult masked() {
    int query = KeptSql.queryOffset(sqlToKeep);
    Failure bare = error == null ? null : new Failure(error.side(), error.sqlState(), "");
    return new QueryResult(
        name,
        SqlLayout.mask(sql),
        verdict,
        bare,
        answer,
        note,
        rows,
        rewrittenRuns,
        nativeTime,
        dpsubTime,
        speedup,
        learning,
        plan,
        repair,
        sqlToKeep.substring(0, query) + SqlLayout.mask(sqlToKeep.substring(query)),
        joins);
  }
}
