package io.dpsub.it.fuzz;

import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a run of the fuzzer met. Rows, rewrites and reasons are counted on error-free queries. */
final class Tally {
  /** Queries and forms that were dropped, because they had too many rows or took too long. */
  long tooCostly;

  long queries;
  long invalid;
  long withRows;
  long forms;
  long rewritten;
  long reordered;

  /** Further queries that were run before and after DDL. */
  long drifted;

  /** By rule, the queries of which it gave a form whose answer was compared. */
  final Map<String, Long> fired = new TreeMap<>();

  /** By rule, the sites that it listed, but that gave no form. */
  final Map<String, Long> unwritten = new TreeMap<>();

  /** Forms, by what Calcite made of them. */
  final Map<String, Long> reread = new TreeMap<>();

  final Map<String, Long> leftAlone = new TreeMap<>();
  final Map<String, Long> findings = new TreeMap<>();
  final List<String> failures = new ArrayList<>();

  void count(Outcome expected) {
    queries++;
    invalid += expected.failed() ? 1 : 0;
    withRows += expected.rows().isEmpty() ? 0 : 1;
  }

  void count(DriverCounts driver) {
    rewritten += driver.rewritten();
    reordered += driver.reordered();
  }

  void add(Tally other) {
    tooCostly += other.tooCostly;
    queries += other.queries;
    invalid += other.invalid;
    withRows += other.withRows;
    forms += other.forms;
    rewritten += other.rewritten;
    reordered += other.reordered;
    drifted += other.drifted;
    add(fired, other.fired);
    add(unwritten, other.unwritten);
    add(reread, other.reread);
    add(leftAlone, other.leftAlone);
    add(findings, other.findings);
    failures.addAll(other.failures);
  }

  List<String> neverFired(List<String> rules) {
    return rules.stream().filter(rule -> !fired.containsKey(rule)).toList();
  }

  private static void add(Map<String, Long> sum, Map<String, Long> more) {
    more.forEach((name, count) -> sum.merge(name, count, Long::sum));
  }

  @Override
  public String toString() {
    return """
        queries=%d invalid=%d withRows=%d forms=%d rewritten=%d reordered=%d drifted=%d tooCostly=%d
          fired=%s
          unwritten=%s
          reread=%s
          leftAlone=%s
          findings=%s"""
        .formatted(
            queries, invalid, withRows, forms, rewritten, reordered, drifted, tooCostly, fired,
            unwritten, reread, leftAlone, findings);
  }
}
