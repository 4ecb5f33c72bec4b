package io.dpsub.workbench.plans;

import io.dpsub.advisor.store.Barred;
import io.dpsub.advisor.store.Notes;
import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement under {@code --json}. Scripts read these names, so they do not follow the file's. */
public record ListedStatement(String id, Contents stored) {
  record Contents(
      int format,
      StatementId id,
      String shape,
      int revision,
      long creditNanos,
      long runs,
      List<ListedVerdict> verdicts,
      List<ListedPlan> rejected,
      Barred barred,
      long slowestNanos,
      long calls,
      long totalNanos,
      List<String> tables,
      @Nullable String whyNoGain) {}

  record ListedVerdict(
      Use situation,
      VerdictOrigin origin,
      ListedPlan winner,
      long winnerNanos,
      long nativeNanos,
      long slowestNativeNanos,
      boolean nativeFinished,
      boolean compared,
      @Nullable Long rows,
      List<Beaten> beaten) {}

  /** Its time is 0 if it never finished. */
  record Beaten(ListedPlan plan, long nanos, TriedRecipe.Ending ending) {}

  /** The order is empty for the native plan alone. */
  record ListedPlan(
      String name,
      String order,
      @Nullable String joins,
      boolean nestedLoops,
      List<String> rules,
      Map<String, String> settings) {
    static ListedPlan of(Recipe recipe, Notes notes) {
      String order = Recipe.NATIVE.withOrders(recipe.orders()).toString();
      return new ListedPlan(
          recipe.name(),
          recipe.isNative() ? "" : recipe.orders().isEmpty() ? "none" : order,
          notes.joins().get(recipe.name()),
          !recipe.settings().contains(Setting.NO_NESTED_LOOPS),
          recipe.rules(),
          recipe.serverSettings());
    }
  }

  public static ListedStatement of(StoredStatement stored) {
    return new ListedStatement(
        stored.id().toString(),
        new Contents(
            PlanStore.FORMAT,
            stored.id(),
            stored.shape(),
            stored.revision(),
            stored.creditNanos(),
            stored.runs(),
            stored.verdicts().stream().map(verdict -> listed(verdict, stored.notes())).toList(),
            stored.rejected().stream()
                .map(recipe -> ListedPlan.of(recipe, stored.notes()))
                .toList(),
            stored.barred(),
            stored.slowestNanos(),
            stored.notes().usage().calls(),
            stored.notes().usage().nanos(),
            stored.words().tables(),
            stored.hasWinner() ? null : stored.whyNoGain()));
  }

  private static ListedVerdict listed(StoredVerdict verdict, Notes notes) {
    return new ListedVerdict(
        verdict.use(),
        verdict.origin(),
        ListedPlan.of(verdict.winner(), notes),
        verdict.winnerNanos(),
        verdict.nativeNanos(),
        verdict.slowestNativeNanos(),
        verdict.nativeFinished(),
        verdict.compared(),
        known(verdict.rows()),
        verdict.tried().stream()
            .map(
                tried ->
                    new Beaten(
                        ListedPlan.of(tried.recipe(), notes),
                        tried.finishedNanos(),
                        tried.ending()))
            .toList());
  }

  private static @Nullable Long known(long size) {
    return size == StoredVerdict.UNKNOWN_SIZE ? null : size;
  }
}
