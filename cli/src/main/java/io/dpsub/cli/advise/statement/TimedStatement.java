package io.dpsub.cli.advise.statement;

import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.workbench.trial.TimedVariant;
import io.dpsub.workbench.workload.RowSearch;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One statement with one list of values, its times, and the least that advice has got it to. */
public final class TimedStatement {
  /** A gain must be this large, and {@link #NOTICEABLE_MS} too, to be told from noise. */
  private static final double CLEAR_FACTOR = 1.3;

  private static final double NOTICEABLE_MS = 0.5;
  private static final double CRUMBS_MS = 10;
  private static final double CRUMBS_SHARE = 0.05;

  private final WorkloadQuery given;
  private final RowSearch search;
  private final List<TimedVariant> variants = new ArrayList<>();
  private final Set<String> remarks = new LinkedHashSet<>();
  private double bestMs;
  private double checksMs;
  private boolean searched;

  public TimedStatement(WorkloadQuery given, RowSearch search, TimedVariant original) {
    this.given = given;
    this.search = search;
    variants.add(original);
    bestMs = original.ms();
  }

  public static boolean isClearGain(double beforeMs, double afterMs) {
    return beforeMs >= CLEAR_FACTOR * afterMs && beforeMs - afterMs >= NOTICEABLE_MS;
  }

  /** The statement as the workload has it, which may be a write. */
  public WorkloadQuery given() {
    return given;
  }

  public RowSearch search() {
    return search;
  }

  /** One if the workload does not say. */
  public double calls() {
    return given.calls() > 0 ? given.calls() : 1;
  }

  public TimedVariant original() {
    return variants.get(0);
  }

  /** The original, and then the driver's winner if it has one. */
  public List<TimedVariant> variants() {
    return variants;
  }

  /** The driver's winner, which takes this long as the driver sends it. */
  public void addWinner(TimedVariant winner, double servedMs) {
    variants.add(winner);
    checksMs = servedMs - winner.ms();
  }

  /** Whether the driver has had its turn, before which no gain can be put down to an edit. */
  public boolean wasSearched() {
    return searched;
  }

  public void markSearched() {
    searched = true;
  }

  /** What a call of this variant costs besides the query, whatever the indexes. */
  public double checksMs(TimedVariant variant) {
    return variant.equals(original()) ? 0 : checksMs;
  }

  /** The time that further advice has to beat. */
  public double bestMs() {
    return bestMs;
  }

  /** Whether there is enough left to gain. The crumbs that the driver leaves are worth no index. */
  public boolean isSlow() {
    return bestMs >= 2 * NOTICEABLE_MS && !(variants.size() > 1 && isCrumbs(bestMs));
  }

  /** Whether a gain is clear, and more than crumbs of the time that it took at first. */
  public boolean isWorthAnIndex(double beforeMs, double afterMs) {
    return isClearGain(beforeMs, afterMs) && !isCrumbs(beforeMs - afterMs);
  }

  private boolean isCrumbs(double ms) {
    return ms < Math.min(CRUMBS_MS, CRUMBS_SHARE * original().ms());
  }

  /** The gain of getting it down to this time, which does not yet count. */
  public Recommendation.Gain gain(double beforeMs, double afterMs) {
    return new Recommendation.Gain(
        given.name(),
        calls(),
        beforeMs,
        !original().finished() && beforeMs == original().ms(),
        afterMs);
  }

  public Recommendation.Gain improveTo(double ms) {
    Recommendation.Gain gain = gain(bestMs, ms);
    bestMs = Math.min(bestMs, ms);
    return gain;
  }

  /** Takes back what an entry gained it, if anything, since the entry is not given after all. */
  public void forgo(Recommendation entry, String why) {
    for (Recommendation.Gain gain : entry.statements()) {
      if (gain.statement().equals(given.name())) {
        bestMs = Math.min(original().ms(), bestMs + gain.beforeMs() - gain.afterMs());
        remarks.add(why);
      }
    }
  }

  /** What kept a remedy from being tried. */
  public Set<String> remarks() {
    return remarks;
  }
}
