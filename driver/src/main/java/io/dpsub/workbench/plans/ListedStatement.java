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
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement as it is shown, also under {@code --json}. Scripts read these names, so they do not
 * follow the file's.
 */
public record ListedStatement(String id, String name, Contents stored) {
  /** The reason is null if it has a winner. */
  public record Contents(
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
      @Nullable String whyNoGain) {
    public @Nullable String searchPath() {
      return id.session().searchPath();
    }

    public @Nullable String role() {
      return id.session().role();
    }

    public String barredRules() {
      return String.join(", ", barred.rules());
    }

    /**
     * Counted from the quickest, since the class itself is a hash. Nothing if there is only one.
     */
    public String sizeClass(ListedVerdict verdict) {
      List<Long> classes =
          verdicts.stream()
              .sorted(Comparator.comparingLong(ListedVerdict::nativeNanos))
              .map(each -> each.situation().sizeClass())
              .distinct()
              .toList();
      return classes.size() == 1
          ? ""
          : "size class %d of %d, "
              .formatted(classes.indexOf(verdict.situation().sizeClass()) + 1, classes.size());
    }
  }

  /** What runs in one use of it. */
  public record ListedVerdict(
      Use situation,
      VerdictOrigin origin,
      ListedPlan winner,
      long winnerNanos,
      long nativeNanos,
      long slowestNativeNanos,
      boolean nativeFinished,
      boolean compared,
      @Nullable Long rows,
      List<Beaten> beaten) {
    public String use() {
      return (situation.prepared() ? "prepared" : "plain") + (situation.serial() ? "-serial" : "");
    }

    public String by() {
      return origin.name().toLowerCase(Locale.ROOT);
    }
  }

  /** Its time is 0 if it never finished, and the limit is 0 unless it was stopped there. */
  public record Beaten(
      ListedPlan plan, long nanos, long limitNanos, TriedRecipe.Ending ending, String state) {}

  /** The order is empty for the native plan alone. */
  public record ListedPlan(
      String name,
      String order,
      @Nullable String joins,
      boolean nestedLoops,
      List<String> rules,
      List<String> steps,
      Map<String, String> settings) {
    static ListedPlan of(Recipe recipe, Notes notes) {
      String order = Recipe.NATIVE.withOrders(recipe.orders()).toString();
      return new ListedPlan(
          recipe.name(),
          recipe.isNative() ? "" : recipe.orders().isEmpty() ? "none" : order,
          notes.joins().get(recipe.name()),
          !recipe.settings().contains(Setting.NO_NESTED_LOOPS),
          recipe.rules(),
          recipe.steps().stream().map(step -> step.rule() + "#" + step.site()).toList(),
          recipe.serverSettings());
    }

    public boolean isNative() {
      return order.isEmpty();
    }

    /** By number if no process has named them, as in a plan of format 1. */
    public String joinsInWords() {
      if (isNative() || order.equals("none")) {
        return "the server's own order";
      }
      return joins == null || joins.isEmpty() ? order : joins;
    }
  }

  static ListedStatement of(StoredStatement stored, StatementNames names) {
    return new ListedStatement(
        stored.id().toString(),
        names.of(stored.words()),
        new Contents(
            PlanStore.FORMAT,
            stored.id(),
            stored.shape(),
            stored.revision(),
            stored.creditNanos(),
            stored.runs(),
            stored.verdicts().stream().map(verdict -> listed(verdict, stored)).toList(),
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

  private static ListedVerdict listed(StoredVerdict verdict, StoredStatement stored) {
    Notes notes = stored.notes();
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
                        tried.ending() == TriedRecipe.Ending.OVERRAN ? tried.nanos() : 0,
                        tried.ending(),
                        state(tried, verdict, stored)))
            .toList());
  }

  private static @Nullable Long known(long size) {
    return size == StoredVerdict.UNKNOWN_SIZE ? null : size;
  }

  /** A plan that was stopped before the winner's time has not lost yet. */
  private static String state(TriedRecipe tried, StoredVerdict verdict, StoredStatement stored) {
    if (stored.isRejected(tried.recipe())) {
      return "rejected";
    } else if (tried.ending() != TriedRecipe.Ending.DIFFERED
        && stored.barred().covers(tried.recipe())) {
      return "barred";
    }
    return switch (tried.ending()) {
      case OVERRAN -> tried.nanos() < verdict.winnerNanos() ? "stopped early" : "beaten";
      case FINISHED, LOST -> "beaten";
      case FAILED -> "failed";
      case DIFFERED -> "differed";
    };
  }
}
