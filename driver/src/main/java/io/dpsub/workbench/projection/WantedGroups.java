package io.dpsub.workbench.projection;

import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.projection.ProjectedTable;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Refusal;
import io.dpsub.stats.CatalogUnavailableException;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a statement would need of a projection. It is a guess: the rule decides what is served.
 *
 * @param aggregates as SQL
 */
public record WantedGroups(
    RelationName table, SortedSet<String> keys, SortedSet<String> aggregates) {
  /** One for each table that it reads; none if it is not understood. */
  public static Collection<WantedGroups> of(Workbench bench, WorkloadQuery query)
      throws SQLException {
    try {
      return of(
          Derivation.of(BoundStatement.of(query.text(), bench.catalog())).resolved().statement());
    } catch (Refusal notUnderstood) {
      return List.of();
    } catch (CatalogUnavailableException e) {
      throw new SQLException(e);
    }
  }

  private static Collection<WantedGroups> of(BoundStatement statement) {
    Map<FromItem, WantedGroups> byItem = new LinkedHashMap<>();
    for (FromItem item : statement.fromItems()) {
      Table table = item.editable() ? item.table() : null;
      if (table != null) {
        byItem.put(
            item,
            new WantedGroups(
                new RelationName(table.schema(), table.name()),
                new TreeSet<>(),
                new TreeSet<>(Set.of("count(*)"))));
      }
    }
    Survey survey = new Survey(statement, byItem);
    for (BoundSelect select : statement.ownSelects()) {
      // A column that is only passed on counts where it is used.
      boolean passes =
          select.plainRows() && select.place().use() == null && !statement.isOutermost(select);
      for (Term term : select.terms()) {
        if (!(passes && select.items().contains(term) && term.expression() instanceof Expr.Name)) {
          survey.visit(term.expression(), null);
        }
      }
    }
    return byItem.values();
  }

  public WantedGroups with(WantedGroups other) {
    WantedGroups both = new WantedGroups(table, new TreeSet<>(keys), new TreeSet<>(aggregates));
    both.keys.addAll(other.keys);
    both.aggregates.addAll(other.aggregates);
    return both;
  }

  public String query() {
    return "SELECT "
        + Stream.concat(keys.stream(), aggregates.stream()).collect(Collectors.joining(", "))
        + fromAndGroupBy();
  }

  public String fromAndGroupBy() {
    return " FROM "
        + Names.quote(table)
        + (keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys));
  }

  private record Survey(BoundStatement statement, Map<FromItem, WantedGroups> byItem) {
    /** The function is the count or sum that the value goes into whole; null for any other use. */
    void visit(Expr value, @Nullable String function) {
      if (value instanceof Expr.Name) {
        sources(statement.column(value))
            .forEach(column -> add(column.item(), Names.quote(column.name()), function));
      } else if (value instanceof Expr.Apply apply) {
        boolean sums =
            statement.catalog().isAggregate(apply)
                && apply.name().matches("count|sum|avg")
                && !Objects.requireNonNull(apply.call()).distinct();
        boolean chooses =
            function != null
                && apply.is(Expr.Form.SAFE_SYNTAX)
                && apply.name().matches("case .*|coalesce");
        boolean whole =
            function == null ? apply.name().matches("date_trunc|extract|date") : !chooses;
        FromItem owner =
            byItem.keySet().stream()
                .filter(item -> whole && ProjectedTable.isOverRow(statement, item, apply))
                .findFirst()
                .orElse(null);
        if (owner != null && (function != null || isOfTimestamps(apply))) {
          add(owner, ProjectedTable.spelling(statement, apply), function);
          return;
        }
        for (Expr argument : apply.arguments()) {
          visit(
              argument,
              sums && apply.values().contains(argument)
                  ? (apply.name().equals("count") ? "count" : "sum")
                  : chooses && apply.results().contains(argument) ? function : null);
        }
      } else {
        value.arguments().forEach(argument -> visit(argument, null));
      }
    }

    /** A date is a key as it is, and serves more statements so. */
    private boolean isOfTimestamps(Expr value) {
      return value.nodes().stream()
          .map(statement::column)
          .filter(Objects::nonNull)
          .map(ItemColumn::entry)
          .allMatch(column -> column != null && column.type().startsWith("timestamp"));
    }

    private static Stream<ItemColumn> sources(@Nullable ItemColumn column) {
      if (column == null || column.entry() != null) {
        return Stream.ofNullable(column);
      }
      return column.selects().stream().allMatch(BoundSelect::plainRows)
          ? column.outputs().stream().flatMap(output -> sources(output.column()))
          : Stream.empty();
    }

    private void add(FromItem item, String expression, @Nullable String function) {
      WantedGroups wanted = byItem.get(item);
      if (wanted != null) {
        (function == null ? wanted.keys : wanted.aggregates)
            .add(function == null ? expression : function + "(" + expression + ")");
      }
    }
  }
}
