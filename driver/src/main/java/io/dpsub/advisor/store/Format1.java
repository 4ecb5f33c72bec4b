package io.dpsub.advisor.store;

import com.google.gson.JsonObject;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Reads the files of format 1. A plan was an order and a flag for nested loops. It always ran
 * without JIT, and without merge joins if it was estimated to take under 100 ms.
 */
final class Format1 {
  static final int NUMBER = 1;

  private static final String NO_ORDERS = "none";
  private static final long CAPPED = 1L << 62;
  private static final long QUICK_NANOS = 100_000_000;
  private static final int NAME_LENGTH = 6;
  private static final Set<Setting> SETTINGS =
      Set.of(Setting.NO_JIT, Setting.NO_NESTED_LOOPS, Setting.NO_MERGE_JOINS);

  private Format1() {}

  static StoredStatement read(JsonObject file) {
    return new StoredStatement(
        PlanJson.id(file),
        file.get("shape").getAsString(),
        file.get("revision").getAsInt(),
        Map.of(),
        PlanJson.intact(file, "verdicts", Format1::verdict),
        PlanJson.intact(file, "rejected", plan -> recipe(plan, 0)).stream()
            .flatMap(Format1::withAndWithoutMergeJoins)
            .filter(recipe -> !recipe.isNative())
            .toList(),
        Barred.NONE,
        Notes.NONE);
  }

  /** The size class under which runs with {@code setMaxRows} were kept. */
  static long capped(long sizeClass) {
    return sizeClass ^ CAPPED;
  }

  /** The recipes that were one plan. */
  static Stream<Recipe> withAndWithoutMergeJoins(Recipe recipe) {
    return recipe.isNative()
        ? Stream.of(recipe)
        : Stream.of(recipe.without(Setting.NO_MERGE_JOINS), recipe.with(Setting.NO_MERGE_JOINS));
  }

  /** Whether this is the short name that was shown for a recipe. */
  static boolean isNamed(Recipe recipe, String name) {
    if (recipe.isNative()
        || !recipe.steps().isEmpty()
        || !SETTINGS.containsAll(recipe.settings())) {
      return false;
    }
    String text =
        (recipe.orders().isEmpty() ? NO_ORDERS : PlanJson.text(recipe.orders()))
            + (recipe.settings().contains(Setting.NO_NESTED_LOOPS) ? " without nested loops" : "");
    UUID digest = UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8));
    return digest.toString().substring(0, NAME_LENGTH).equalsIgnoreCase(name);
  }

  private static StoredVerdict verdict(JsonObject verdict) {
    JsonObject situation = verdict.getAsJsonObject("situation");
    VerdictOrigin origin = VerdictOrigin.valueOf(verdict.get("origin").getAsString());
    long winnerNanos = PlanJson.amount(verdict, "winnerNanos");
    long nativeNanos = PlanJson.amount(verdict, "nativeNanos");
    Recipe winner = recipe(verdict.getAsJsonObject("winner"), winnerNanos);
    return new StoredVerdict(
        new Use(
            situation.get("sizeClass").getAsLong(),
            situation.get("prepared").getAsBoolean(),
            false),
        origin,
        winner,
        winnerNanos,
        nativeNanos,
        nativeNanos,
        true,
        winner.isNative(),
        StoredVerdict.UNKNOWN_SIZE,
        "",
        PlanJson.intact(verdict, "beaten", beaten -> tried(beaten, winnerNanos)),
        NUMBER);
  }

  /** One that never finished had at least the winner's time. */
  private static TriedRecipe tried(JsonObject beaten, long winnerNanos) {
    long nanos = PlanJson.amount(beaten, "nanos");
    Recipe recipe = recipe(beaten.getAsJsonObject("plan"), nanos == 0 ? winnerNanos : nanos);
    return nanos == 0
        ? TriedRecipe.overran(recipe, winnerNanos)
        : TriedRecipe.finished(recipe, nanos);
  }

  /** The measured time stands in for the estimate that decided on merge joins. */
  private static Recipe recipe(JsonObject plan, long nanos) {
    String order = plan.get("order").getAsString();
    if (order.isEmpty()) {
      return Recipe.NATIVE;
    }
    Recipe recipe =
        Recipe.NATIVE
            .withOrders(PlanJson.orders(order.equals(NO_ORDERS) ? "" : order))
            .with(Setting.NO_JIT);
    recipe = plan.get("nestedLoops").getAsBoolean() ? recipe : recipe.with(Setting.NO_NESTED_LOOPS);
    return nanos < QUICK_NANOS ? recipe.with(Setting.NO_MERGE_JOINS) : recipe;
  }
}
