package io.dpsub.workbench.plans;

import static java.util.Map.entry;

import java.util.List;
import java.util.Map;

/** What the parts of a recipe do, for someone who knows SQL and not dpsub. */
public final class RecipeWords {
  private static final Map<String, String> RULES =
      Map.ofEntries(
          entry("using-to-on", "USING is spelled out, so that other rules can act on its joins"),
          entry("drop-coalesce", "a column is compared without its default, so an index serves"),
          entry("drop-join", "a join that changes nothing is left out"),
          entry("drop-distinct", "a key shows that there are no duplicates to remove"),
          entry("match-types", "an integer column is compared in its own type, so an index serves"),
          entry(
              "raise-estimate",
              "the server expects more rows from a condition that it can only guess at"),
          entry("match-order", "NULLS FIRST or LAST is left out, so an index gives the order"),
          entry("inline-cte", "each reader of a CTE gets its own copy, which its filters reach"),
          entry("materialize-cte", "a CTE is computed once"),
          entry(
              "subquery-to-exists",
              "a correlated IN or count becomes an EXISTS that can be joined"),
          entry("not-in", "NOT IN becomes an anti join"),
          entry("null-safe-join", "IS NOT DISTINCT FROM gets an equality that can be hashed"),
          entry("decorrelate", "a correlated aggregate is computed for all rows in one pass"),
          entry("fuse-aggregates", "aggregates of the same tables share one scan"),
          entry("merge-derived", "the joins of a derived table are ordered with those around it"),
          entry("join-to-exists", "a join that only multiplies duplicates becomes EXISTS"),
          entry("exists-to-join", "a subquery's keys are read in order, and their rows looked up"),
          entry("push-keys", "a join's keys filter a grouped table, view or foreign table"),
          entry("push-limit", "rows are sorted and cut before left joins and subqueries"),
          entry("drop-sort", "an inner ORDER BY that nothing can see is left out"),
          entry("share-scan", "queries that read the same table share one scan of it"),
          entry("latest-per-group", "the first rows of each key are looked up in an index"),
          entry("rollup-last", "grouping sets are made from the finest groups"),
          entry("split-or", "each arm of an OR gets a plan of its own"),
          entry("sort-last", "rows are found first and sorted afterwards"),
          entry("use-projection", "a projection is read in place of its table"),
          entry("aggregate-first", "rows are grouped before they are joined"));

  private RecipeWords() {}

  /** A line for each rule. One that this version does not know has only its name. */
  public static List<String> rules(List<String> names) {
    return names.stream()
        .map(rule -> RULES.containsKey(rule) ? rule + ": " + RULES.get(rule) : rule)
        .toList();
  }
}
