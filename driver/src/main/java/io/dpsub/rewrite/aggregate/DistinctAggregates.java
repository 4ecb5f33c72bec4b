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
 * Places the aggregates with DISTINCT, whose results cannot be combined.
 *
 * <ul>
 *   <li>A group computes one if each group of the block meets no more than one of its rows.
 *   <li>Otherwise, if several groups have one, each hands over an array of values. The arrays are
 *       read side by side, so that their lengths no longer multiply.
 *   <li>Otherwise the values become keys of their group.
 * </ul>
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
    return out -> writtenFor(call).accept(out);
  }

  /** Comes last, when every other key of each group is known. */
  void place() {
    place(top, calls);
  }

  private void place(GroupedSelect select, List<AggregateCall> own) {
    Map<GroupedSelect, List<AggregateCall>> byGroup = new LinkedHashMap<>();
    for (AggregateCall call : own) {
      GroupedSelect group = new PartialAggregate(writing, call).holder(select);
      if (group == null) {
        written.put(call.call().span(), call(call.function(), select, call));
      } else {
        byGroup.computeIfAbsent(group, any -> new ArrayList<>()).add(call);
      }
    }
    Map<GroupedSelect, List<AggregateCall>> shared = new LinkedHashMap<>();
    byGroup.forEach(
        (group, held) -> {
          if (hasOneRowForEachGroup(group)) {
            place(group, held);
            held.forEach(call -> written.put(call.call().span(), fromGroup(group, call)));
          } else {
            shared.put(group, held);
          }
        });
    if (select.equals(top)
        && shared.size() > 1
        && shared.values().stream().flatMap(List::stream).allMatch(this::fitsArray)) {
      readSideBySide(shared);
    } else {
      shared.values().stream()
          .flatMap(List::stream)
          .forEach(call -> written.put(call.call().span(), call(call.function(), select, call)));
    }
  }

  private Sql writtenFor(AggregateCall call) {
    return Objects.requireNonNull(written.get(call.call().span()));
  }

  private Sql fromGroup(GroupedSelect group, AggregateCall call) {
    return Sql.of(
        call.call().name().equals("count") ? "coalesce(max(%s), 0)" : "max(%s)",
        group.columns().value(writtenFor(call)));
  }

  /** An aggregate of the call's distinct values, under its filter. */
  private static Sql call(String function, GroupedSelect select, AggregateCall call) {
    Expr filter = call.filter();
    return Sql.of(
        function + "(DISTINCT %s)%s",
        select.renaming.copy(Objects.requireNonNull(call.argument()).span()),
        filter == null
            ? Sql.text("")
            : Sql.of(" FILTER (WHERE %s)", select.renaming.conjunct(filter)));
  }

  /** Arrays and rows would not come out as they went in. */
  private boolean fitsArray(AggregateCall call) {
    return block.statement.catalog().isStandard("array_agg")
        && block.statement.catalog().isStandard("unnest")
        && writing.edit().properties().type(Objects.requireNonNull(call.argument())) != null;
  }

  /** Each row is repeated for its longest array, and counts only the first time. */
  private void readSideBySide(Map<GroupedSelect, List<AggregateCall>> byGroup) {
    String alias = writing.edit().freshName("values");
    List<Sql> arrays = new ArrayList<>();
    List<String> labels = new ArrayList<>();
    byGroup.forEach(
        (group, held) -> {
          for (AggregateCall call : held) {
            arrays.add(Sql.of("unnest(%s)", group.columns().value(call("array_agg", group, call))));
            labels.add(alias + "_" + arrays.size());
            written.put(
                call.call().span(),
                Sql.text(
                    call.function()
                        + "(DISTINCT "
                        + alias
                        + "."
                        + alias
                        + "_"
                        + arrays.size()
                        + ")"));
          }
        });
    labels.add(alias + "_0");
    Sql names = Sql.text(String.join(", ", labels));
    top.from.add(
        Sql.of(
            "LATERAL (SELECT %s FROM ROWS FROM (%s) WITH ORDINALITY %s (%s)) %s",
            names, Sql.list(arrays), Sql.text(alias), names, Sql.text(alias)),
        List.of(),
        0,
        top.tree.relations());
    top.countsOnlyIf.add(Sql.text("coalesce(" + alias + "." + alias + "_0, 1) = 1"));
  }

  private boolean hasOneRowForEachGroup(GroupedSelect group) {
    if (block.select.select().groupingSets() || group.columns().splitsKeys()) {
      return false;
    }
    Set<ItemColumn> settled = block.settledByKeys(writing.edit().properties());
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
        && group.parameters.stream().allMatch(writing.edit().properties()::equalIsIdentical);
  }
}
