package io.dpsub.advisor;

import io.dpsub.advisor.history.Progress;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.Use;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.explain.Explanation;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What runs now for an execution.
 *
 * @param form null for the original
 * @param description for people; it says why there is no side connection, if there is none
 * @param settled whether there is nothing left to measure
 */
public record Current(Recipe recipe, @Nullable Form form, String description, boolean settled) {
  /** For a statement that is sent as written in every mode. */
  public static final Current ORIGINAL = new Current(Recipe.NATIVE, null, "the original", true);

  static Current original(String why, boolean settled) {
    return new Current(Recipe.NATIVE, null, "the original (" + why + ")", settled);
  }

  static Current rewrite(Form form, String why, boolean settled) {
    return new Current(form.recipe(), form, Explanation.describe(form) + " (" + why + ")", settled);
  }

  /** In mode auto. The obstacle, if any, keeps the statement from being measured. */
  static Current learned(
      Advice advice, Use use, Progress progress, boolean learns, @Nullable Reason obstacle) {
    StoredVerdict verdict = progress.verdict();
    boolean settled = progress.settled() || !learns;
    String mode = "mode auto, " + (use.prepared() ? "once prepared" : "unprepared") + ": ";
    String note = "";
    if (!progress.settled() && !learns) {
      note = "; dpsub.learn is false";
    } else if (!settled && obstacle != null) {
      note = "; not measured, since " + obstacle.description();
    }
    if (advice instanceof Rewrite rewrite) {
      String against = verdict.compared() ? " against " : ", not compared, against at least ";
      String times = millis(verdict.winnerNanos()) + against + millis(verdict.nativeNanos());
      return rewrite(rewrite.form(), mode + (progress.pinned() ? "pinned" : times) + note, settled);
    } else if (progress.pinned()) {
      return original(mode + "pinned", true);
    } else if (!progress.measured()) {
      return original("mode auto: nothing has been measured yet" + note, settled);
    }
    Reason reason = ((Advice.LeaveAlone) advice).reason();
    String why =
        reason == Reason.NOT_MEASURED_FASTER && !progress.whyNoGain().isEmpty()
            ? progress.whyNoGain()
            : reason.description();
    return original(mode + millis(verdict.nativeNanos()) + ", " + why + note, settled);
  }

  private static String millis(long nanos) {
    return String.format(Locale.ROOT, "%.1f ms", nanos / 1e6);
  }
}
