package io.dpsub.stats.sample;

import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Takes samples within a budget, in read-only transactions. */
public final class Sampler {
  /** The samples, and for each table that has none or lacks some, why. */
  public record Result(Samples samples, Map<String, String> skipped) {}

  /** A column's codes have three bytes. */
  private static final int MOST_ROWS = (1 << 24) - 2;

  /** The share of a large table's rows that is drawn at random; its keys share the rest. */
  private static final double RANDOM_SHARE = 0.1;

  /** Samples aim this far below their limits, as chance and old statistics can make them larger. */
  private static final double HEADROOM = 0.9;

  private final Connection connection;
  private final Instant deadline;
  private final int mostRows;
  private final Map<String, String> skipped = new TreeMap<>();

  private Sampler(Connection connection, SampleBudget budget, List<SampleLayout> layouts) {
    this.connection = connection;
    deadline = Instant.now().plus(budget.time());
    int rows = Math.min(budget.rows(), MOST_ROWS);
    while (rows > 1 && bytes(layouts, rows) > HEADROOM * (double) budget.bytes()) {
      rows = (int) (rows * HEADROOM);
    }
    mostRows = rows;
  }

  /**
   * Samples the smallest tables first. A table that cannot be read is skipped.
   *
   * @param connection in autocommit mode, in which it is left
   * @param onTableDone is given each table's name in turn, sampled or not
   */
  public static Result take(
      Connection connection,
      List<SampleRequest> requests,
      SampleBudget budget,
      Consumer<String> onTableDone)
      throws SQLException {
    List<SampleLayout> layouts =
        requests.stream()
            .map(SampleLayout::of)
            .sorted(Comparator.comparingDouble(layout -> layout.table().rows()))
            .toList();
    Sampler sampler = new Sampler(connection, budget, layouts);
    List<TableSample> tables = new ArrayList<>();
    long bytesLeft = budget.bytes();
    for (SampleLayout layout : layouts) {
      TableSample sample = sampler.sample(layout);
      if (sample.bytes() > bytesLeft) {
        sampler.skipped.put(sample.name().toString(), "the memory budget is used up");
      } else if (!sample.samples().isEmpty()) {
        tables.add(sample);
        bytesLeft -= sample.bytes();
      }
      onTableDone.accept(sample.name().toString());
    }
    return new Result(new Samples(tables), sampler.skipped);
  }

  private static double bytes(List<SampleLayout> layouts, int rows) {
    return layouts.stream().mapToDouble(layout -> layout.bytes(rows)).sum();
  }

  private TableSample sample(SampleLayout layout) throws SQLException {
    Table table = layout.table();
    RelationName name = new RelationName(table.schema(), table.name());
    List<RowSample> samples = new ArrayList<>();
    if (table.rowSecurity()) {
      skipped.put(name.toString(), "it has row security");
    } else if (!table.analyzed()) {
      skipped.put(name.toString(), "it has no statistics; run ANALYZE");
    } else if (layout.columns().isEmpty()) {
      skipped.put(name.toString(), "none of its columns is joined or filtered on");
    } else {
      connection.setAutoCommit(false);
      try (Statement statement = connection.createStatement()) {
        statement.execute("SET TRANSACTION READ ONLY");
        draw(layout, samples);
      } catch (SQLException e) {
        skipped.put(name.toString(), String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
      } finally {
        connection.rollback();
        connection.setAutoCommit(true);
      }
    }
    return new TableSample(name, table.rows(), samples);
  }

  /** Random rows come first: they are cheap to read, and still serve if a key's scan fails. */
  private void draw(SampleLayout layout, List<RowSample> samples) throws SQLException {
    SampleQuery query = new SampleQuery(connection, layout, deadline);
    double rate = HEADROOM * mostRows / Math.max(1, layout.table().rows());
    if (rate >= 1) {
      samples.add(query.random(1, mostRows));
      return;
    }
    List<List<String>> keys = layout.drawnBy();
    samples.add(query.random(keys.isEmpty() ? rate : rate * RANDOM_SHARE, mostRows));
    int rowsLeft = mostRows - samples.get(0).rows();
    for (int i = 0; i < keys.size(); i++) {
      int share = rowsLeft / (keys.size() - i);
      RowSample sample = query.byKey(keys.get(i), rate * share / mostRows, share);
      samples.add(i, sample);
      rowsLeft -= sample.rows();
    }
  }
}
