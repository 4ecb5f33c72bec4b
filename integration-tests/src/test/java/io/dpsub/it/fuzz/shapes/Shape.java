package io.dpsub.it.fuzz.shapes;

import io.dpsub.it.fuzz.Dice;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** A kind of statement, and the rules that act on it. */
public enum Shape {
  CTE(3, "inline-cte", "materialize-cte"),
  PLAIN_DERIVED_TABLE(2, "merge-derived"),
  CORRELATED_IN(2, "subquery-to-exists"),
  NOT_IN(2, "not-in"),
  SCALAR_AGGREGATE(3, "decorrelate"),
  GROUPED_TABLE(3, "push-keys"),
  OR_ACROSS_TABLES(2, "split-or", "subquery-to-exists"),
  CUT_OVER_LEFT_JOIN(3, "push-limit"),
  CUT_OVER_JOIN(2, "sort-last"),
  NULL_SAFE_JOIN(2, "null-safe-join"),
  FILTERING_JOIN(2, "join-to-exists"),
  JOIN_ON_LIST(2, "join-to-exists"),
  UNREAD_JOIN(2, "drop-join"),
  SELF_JOIN(2, "drop-join"),
  DISTINCT_KEYS(2, "drop-distinct"),
  DECIMAL_BOUND(1, "match-types"),
  GUESSED_CONDITION(1, "raise-estimate"),
  DEFAULTED_COLUMN(1, "drop-coalesce"),
  SEMI_JOIN(2, "exists-to-join"),
  NULLS_ORDER(2, "match-order"),
  AGGREGATE_OVER_JOIN(12, "aggregate-first"),
  JOIN_BY_NAME(2, "using-to-on"),
  SORTED_INPUT(1, "drop-sort"),
  SIMILAR_ARMS(2, "share-scan"),
  SUBTOTALS(2, "rollup-last"),
  FIRST_OF_EACH_KEY(2, "latest-per-group"),
  KEYS_FOR_A_TABLE(1, "push-keys"),
  REPEATED_SCAN(2, "fuse-aggregates"),
  SET_OPERATION(2, "join-to-exists");

  private final int weight;
  private final List<String> rules;

  Shape(int weight, String... rules) {
    this.weight = weight;
    this.rules = List.of(rules);
  }

  /** The shapes that these rules act on; all of them if there is a rule that none names. */
  public static List<Shape> actedOnBy(Collection<String> rules) {
    List<Shape> all = List.of(values());
    return all.stream().flatMap(shape -> shape.rules.stream()).toList().containsAll(rules)
        ? all.stream().filter(shape -> !Collections.disjoint(shape.rules, rules)).toList()
        : all;
  }

  static Shape pick(Dice dice, List<Shape> shapes) {
    return dice.pick(
        shapes.stream()
            .flatMap(shape -> Collections.nCopies(shape.weight, shape).stream())
            .toList());
  }
}
