package io.dpsub.cli.advise.report;

import com.google.gson.annotations.SerializedName;
import io.dpsub.workbench.SqlLayout;
import java.util.Comparator;
import java.util.List;

/**
 * One entry of the advice.
 *
 * @param sql what to run, or the statement as it should read
 * @param savedMs over all calls of the workload
 * @param bytes the room that it takes, or 0
 * @param notes sentences that hold no value from the workload
 * @param error a message of the server's, which may quote one
 */
public record Recommendation(
    Kind kind,
    String title,
    String sql,
    double savedMs,
    long bytes,
    List<Gain> statements,
    List<String> notes,
    String error) {
  /** In the order in which entries that save nothing are listed. */
  public enum Kind {
    @SerializedName("index")
    INDEX("index", true),
    @SerializedName("projection")
    PROJECTION("projection", true),
    @SerializedName("statistics")
    STATISTICS("statistics", true),
    @SerializedName("driver")
    DRIVER("driver", false),
    @SerializedName("by-hand")
    BY_HAND("by hand", false),
    @SerializedName("not-measured")
    NOT_MEASURED("not measured", false),
    @SerializedName("not-improved")
    NOT_IMPROVED("not improved", false),
    @SerializedName("failed")
    FAILED("not timed", false);

    final String label;

    /** Whether the script runs its SQL. */
    final boolean applied;

    Kind(String label, boolean applied) {
      this.label = label;
      this.applied = applied;
    }
  }

  /**
   * One statement's time for one call.
   *
   * @param capped whether it had not finished by the time before
   */
  public record Gain(
      String statement, double calls, double beforeMs, boolean capped, double afterMs) {
    public double savedMs() {
      return calls * (beforeMs - afterMs);
    }
  }

  public static Recommendation of(
      Kind kind, String title, String sql, long bytes, List<Gain> gains, List<String> notes) {
    List<Gain> sorted =
        gains.stream().sorted(Comparator.comparingDouble(gain -> -gain.savedMs())).toList();
    return new Recommendation(
        kind,
        title,
        sql,
        gains.stream().mapToDouble(Gain::savedMs).sum(),
        bytes,
        sorted,
        notes,
        "");
  }

  public static Recommendation failed(String statement, String sql, String error) {
    return new Recommendation(Kind.FAILED, statement, sql, 0, 0, List.of(), List.of(), error);
  }

  /** A copy that holds no literal. */
  Recommendation masked() {
    String bareTitle =
        kind == Kind.INDEX || kind == Kind.PROJECTION || kind == Kind.NOT_MEASURED
            ? SqlLayout.mask(title)
            : title;
    return new Recommendation(
        kind,
        bareTitle,
        kind == Kind.PROJECTION ? "" : SqlLayout.mask(sql),
        savedMs,
        bytes,
        statements,
        notes,
        error.isEmpty() ? "" : "The reason may quote a value. Add --show-literals to see it.");
  }
}
