package io.dpsub.plan.cost;

import io.dpsub.plan.condition.BlockInput;
import io.dpsub.plan.estimate.Bindings;
import io.dpsub.plan.selectivity.KeyStatistics;
import io.dpsub.stats.Index;
import io.dpsub.stats.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ways to read one relation: by itself, or through an index for each row of other relations.
 */
final class AccessPaths {
  /**
   * A search by the first columns of an index.
   *
   * @param suppliers for each column without a constant, the relations that can give its value
   * @param rows fetched by each search
   * @param serverRows the same, as the server believes
   * @param start the cost of a search before its rows
   */
  @SuppressWarnings("ArrayRecordComponent") // Read in the search's inner loop, and never compared.
  record Lookup(long[] suppliers, double rows, double serverRows, double start) {
    boolean isPossibleAfter(long outer) {
      for (long supplier : suppliers) {
        if ((supplier & outer) == 0) {
          return false;
        }
      }
      return true;
    }
  }

  // The server's default cost settings.
  private static final double RANDOM_PAGE = 4;
  private static final double TUPLE = 0.01;
  private static final double OPERATOR = 0.0025;
  private static final double INDEX_DESCENT = 0.35;

  private static final double LEAST_LOOKUP_GAIN = 10;

  private final Table table;
  private final double perRow;
  private final Lookup[] lookups;
  private double scan;
  private double serverScan;

  /** The cost of a nested query is that of its own plan. Fetching is a foreign table's. */
  AccessPaths(BlockInput input, Bindings bindings, InputCost nestedCost, double fetching) {
    table = input.table();
    perRow = StepTimes.INDEX_ROW + StepTimes.FILTER * bindings.filterCount();
    double yielded = Math.min(table.rows(), nestedCost.mostRows());
    scan =
        (input.stored() ? 0 : nestedCost.whole())
            + fetching
            + table.pages() * StepTimes.SCAN_PAGE
            + yielded * (StepTimes.SCAN_ROW + StepTimes.FILTER * bindings.filterCount());
    serverScan = table.pages() + table.rows() * (TUPLE + OPERATOR * bindings.filterCount());
    List<Lookup> found = new ArrayList<>();
    if (input.stored() && !NetworkCosts.isRemote(input)) {
      table.indexes().forEach(index -> addLookups(index, bindings, found));
    }
    nestedCost
        .lookups()
        .forEach(
            (column, cost) -> {
              double rows = yielded / new KeyStatistics(table, List.of(column)).distinct();
              // The server would not take a lookup that has to compute much of the query each time.
              if (cost * LEAST_LOOKUP_GAIN < nestedCost.whole()) {
                found.add(new Lookup(new long[] {bindings.suppliers(column)}, rows, rows, cost));
              }
            });
    found.sort(Comparator.comparingDouble(Lookup::serverRows));
    lookups = found.toArray(Lookup[]::new);
  }

  double scan() {
    return scan;
  }

  double serverScan() {
    return serverScan;
  }

  /** The narrowest search that the outer relations allow, or null. */
  @Nullable Lookup lookup(long outer) {
    for (Lookup lookup : lookups) {
      if (lookup.isPossibleAfter(outer)) {
        return lookup;
      }
    }
    return null;
  }

  /** The searches fetch at least the rows that the join gives. */
  double searches(Lookup lookup, double count, double joined) {
    return count * lookup.start() + Math.max(joined, count * lookup.rows()) * perRow;
  }

  /** The server counts a page once however many searches read it. */
  double serverSearches(double count, double rowsEach) {
    double touched = count * (1 + Math.max(1, rowsEach));
    double pages = 2.6 * table.pages() + 1;
    return RANDOM_PAGE * Math.min(pages / 2, touched * pages / (pages + touched))
        + count * (INDEX_DESCENT + rowsEach * 2 * TUPLE);
  }

  private void addLookups(Index index, Bindings bindings, List<Lookup> found) {
    List<String> joined = new ArrayList<>();
    double fraction = 1;
    double independent = 1;
    for (String column : index.columns()) {
      boolean exact = bindings.isListed(column) || bindings.suppliers(column) != 0;
      if (exact && !bindings.isListed(column)) {
        double ranged = index.ordered() ? fraction * bindings.fraction(column) : fraction;
        add(joined, ranged, independent, bindings, found);
        joined.add(column);
        independent /= new KeyStatistics(table, List.of(column)).distinct();
      } else if (exact || index.ordered()) {
        fraction *= bindings.fraction(column);
      }
      if (!exact) {
        break;
      }
    }
    add(joined, fraction, independent, bindings, found);
  }

  private void add(
      List<String> joined,
      double fraction,
      double independent,
      Bindings bindings,
      List<Lookup> to) {
    double rows = table.rows() * fraction;
    if (!joined.isEmpty()) {
      long[] suppliers = joined.stream().mapToLong(bindings::suppliers).toArray();
      to.add(
          new Lookup(
              suppliers,
              rows / new KeyStatistics(table, joined).distinct(),
              rows * independent,
              StepTimes.INDEX_SEARCH));
    } else if (fraction < 1) {
      scan = Math.min(scan, StepTimes.INDEX_SEARCH + rows * perRow);
      serverScan = Math.min(serverScan, serverSearches(1, rows));
    }
  }
}
