package io.dpsub.rewrite.aggregate;

import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Places the aggregates with DISTINCT, whose results cannot be combined. A group computes one only
 * if each group of the block meets no more than one of its rows. Otherwise the values themselves
 * become its keys.
 */
final class DistinctAggregates {
  private final GroupedSelect top;
  private final TreeWriting writing;
  private final GroupedBlock block;
  private final List<AggregateCall> calls = new ArrayList<>();
  private final Map<Span, Sql> written = new HashMap<>();

  DistinctAggregates(GroupedSelect top) {
    this.top = top;
    writing = top.writing;
    block = writing.block();
  }

  /** The result can be written only after {@link #place}. */
  Sql add(AggregateCall call) {
    calls.add(call);
    return out -> Objects.requireNonNull(written.get(call.call().span())).accept(out);
  }

  /** Comes last, when every other key of each group is known. */
  void place() {
    Map<GroupedSelect, List<AggregateCall>> byGroup = new LinkedHashMap<>();
    for (AggregateCall call : calls) {
      GroupedSelect group = new PartialAggregate(writing, call).holder(top);
      if (group == null) {
        written.put(call.call().span(), asWritten(top, call));
      } else {
        byGroup.computeIfAbsent(group, any -> new ArrayList<>()).add(call);
      }
    }
    byGroup.forEach(
        (group, held) -> {
          boolean alone = hasOneRowForEachGroup(group);
          held.forEach(
              call ->
                  written.put(
                      call.call().span(), alone ? fromGroup(group, call) : asWritten(top, call)));
        });
  }

  private static Sql fromGroup(GroupedSelect group, AggregateCall call) {
    return Sql.of(
        call.call().name().equals("count") ? "coalesce(max(%s), 0)" : "max(%s)",
        group.columns().value(asWritten(group, call)));
  }

  /** The SELECT's own renaming already stands for the call. */
  private static Sql asWritten(GroupedSelect select, AggregateCall call) {
    Expr filter = call.filter();
    return Sql.of(
        call.call().name() + "(DISTINCT %s)%s",
        select.renaming.copy(Objects.requireNonNull(call.argument()).span()),
        filter == null
            ? Sql.text("")
            : Sql.of(" FILTER (WHERE %s)", select.renaming.conjunct(filter)));
  }

  private boolean hasOneRowForEachGroup(GroupedSelect group) {
    if (block.select.select().groupingSets() || group.columns().splitsKeys()) {
      return false;
    }
    Set<ItemColumn> settled = block.settledByKeys(writing.edit().types());
    if (group.optional) {
      for (Term term : block.link(group.tree.first()).conditions()) {
        List<ItemColumn> sides = writing.equated(term);
        for (int side = 0; side < sides.size(); side++) {
          if (settled.contains(sides.get(1 - side))
              && (sides.get(side).item().relations() & group.tree.relations()) != 0) {
            settled.add(sides.get(side));
          }
        }
      }
    }
    return settled.containsAll(group.columns().keyColumns)
        && settled.containsAll(group.parameters)
        && group.parameters.stream()
            .allMatch(column -> GroupColumns.equalIsIdentical(writing.edit().types().of(column)));
  }
}
