package io.dpsub.plan.estimate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.dpsub.plan.condition.KnownValues;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Estimates queries over the {@link LeagueCatalog}. */
final class Estimates {
  private Estimates() {}

  static List<BlockEstimate> blocks(String sql, Object... parameters) {
    KnownValues constants = new KnownValues(Arrays.asList(parameters));
    return List.copyOf(
        new StatementEstimate(LeagueCatalog.blocks(sql), constants, block -> Map.of()).blocks());
  }

  static BlockEstimate outermost(String sql, Object... parameters) {
    List<BlockEstimate> blocks = blocks(sql, parameters);
    return blocks.get(blocks.size() - 1);
  }

  static double rows(String from, Assumptions outlook) {
    BlockEstimate block = outermost("SELECT 1 FROM " + from);
    return block.sizes(outlook).applyAsDouble(block.all());
  }

  static void assertRows(String from, double expected) {
    assertClose(from, rows(from, Assumptions.LIKELY), expected);
  }

  static void assertClose(String what, double actual, double expected) {
    assertThat(actual).as(what).isCloseTo(expected, withinPercentage(0.1));
  }
}
