package io.dpsub.workbench;

import io.dpsub.evaluate.Standing;
import org.jspecify.annotations.Nullable;

/**
 * What became of one query, or of several that share a verdict.
 *
 * @param id the statement's id for {@code dpsub plans}, once something is stored
 * @param detail why nothing was stored
 */
public record TuneResult(
    String name,
    Status status,
    String detail,
    @Nullable String id,
    int plansTried,
    @Nullable Times plain,
    @Nullable Times prepared) {

  public enum Status {
    TUNED,
    LEFT_ALONE,
    OUT_OF_TIME,
    FAILED,
    DIFFERENT_ANSWER
  }

  /**
   * Where native won, both times are its own.
   *
   * @param nativeCapped whether native's time is only the cap that it passed
   * @param compared whether the winner's answer was compared with native's
   * @param sqlToKeep the winner as a script; empty if native won
   */
  public record Times(
      boolean rewritten,
      double nativeMillis,
      double winnerMillis,
      boolean nativeCapped,
      boolean compared,
      String sqlToKeep) {
    static Times of(Standing standing, String sqlToKeep) {
      return new Times(
          !standing.winner().isNative(),
          standing.originalNanos() / 1e6,
          standing.winnerNanos() / 1e6,
          !standing.originalFinished(),
          standing.compared(),
          sqlToKeep);
    }

    public double speedUp() {
      return nativeMillis / winnerMillis;
    }
  }

  public static TuneResult skipped(String name, Status status, String detail) {
    return new TuneResult(name, status, detail, null, 0, null, null);
  }
}
